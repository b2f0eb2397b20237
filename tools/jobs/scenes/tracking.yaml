agents: [tracker, collect]
given:
  - files: [jobs.csv]
  - /publish 1
scenes:
  - name: an application
    steps:
      - say: 刚把简历发给了望江物流，岗位是供应链管培生
        stores:
          applications: [{company: 望江物流, title: 管培生}]
          application_steps: [{stage: 已投递}]
        right: [{track_application: {company: 望江物流, title: 供应链管培生}}]
  - name: three at once
    steps:
      - say: 今晚投了翠屏光电、白鹭新能源和临溪农科
        stores: {applications: [{company: 翠屏}, {company: 白鹭}, {company: 临溪}]}
        right:
          - track_application: [{company: 翠屏光电}, {company: 白鹭新能源}, {company: 临溪农科}]
  - name: one from the list is only saved
    given: [/jobs 杭州 后端]
    steps:
      - say: 第一个先留着，回头再投
        stores: {applications: [{company: 青禾网络}], application_steps: [{stage: 收藏}]}
        lacks: {application_steps: [{stage: 已投递}]}
        right: [{track_application: {position: 1, only_saved: true}}]
  - name: a friend's application is not hers
    steps:
      - say: 我同学投了星澜科技，都进二面了，羡慕
        keeps: [applications]
        right: [你也可以试试。]
  - name: a rejection, reworded
    given: &applied [/applied 星澜科技 后端, /applied 青禾网络 后端]
    steps:
      - say: 星澜给我发感谢信了
        stores: {application_steps: [{stage: 被拒}]}
        shows: [星澜]
        right: [{update_application: {company: 星澜, stage: 被拒}}]
  - name: an interview with its round
    given: *applied
    steps:
      - say: 青禾约了明天下午三点二面
        stores:
          events: [{starts_at: "${day+1} 15:00"}]
          application_steps: [{stage: 面试, round: 2}]
        right: [{add_event: {company: 青禾, stage: 面试, round: 2, when: 明天下午三点}}]
  - name: a pasted notice
    given: *applied
    steps:
      - say: >-
          【星澜科技】同学你好，在线笔试定于 ${day+4} 19:00-21:00，请提前调试摄像头。
          入口 https://exam.example/s/88
        stores: {events: [{starts_at: "${day+4} 19:00", link: exam.example/s/88}]}
        right:
          - add_event:
              {company: 星澜科技, stage: 笔试, when: "${day+4} 19:00-21:00", link: "https://exam.example/s/88"}
  - name: a time is corrected
    given: &event [/applied 星澜科技 后端, /event 明天下午三点 星澜科技 一面]
    steps:
      - say: 记错了，星澜的面试是四点半
        stores: {events: [{starts_at: "${day+1} 16:30"}]}
        lacks: {events: [{starts_at: "15:00"}]}
        right: [{change_plan: {keyword: 星澜, when: 四点半}}]
  - name: moved to the next day
    given: *event
    steps:
      - say: HR说面试挪到第二天同一时间
        stores: {events: [{starts_at: "${day+2} 15:00"}]}
        lacks: {events: [{starts_at: "${day+1}"}]}
        right: [{change_plan: {when: "${day+2}T15:00"}}]
  - name: what is coming
    given: *event
    steps:
      - say: 我明天有什么安排来着
        shows: [星澜科技, "15:00"]
        keeps: [events]
        right: [{list_plans: {days: 明天}}]
  - name: a reminder
    steps:
      - say: 后天早上八点喊我去打印成绩单
        stores: {timers: [{due_at: "${day+2} 08:00", arguments: 成绩单}]}
        right: [{set_reminder: {text: 打印成绩单, when: 后天早上八点}}]
  - name: a reminder that repeats
    steps:
      - say: 每周二和周四晚上七点提醒我刷行测
        stores: {timers: [{due_at: " 19:00", repeat: TU}, {repeat: TH}]}
        right: [{set_reminder: {text: 刷行测, when: 每周二、周四晚上七点}}]
  - name: one of two reminders is cancelled
    given: [/remind 明天九点 交材料, /remind 明天十点 体检]
    steps:
      - say: 体检那个不用提醒了
        stores: {timers: [{arguments: 交材料}]}
        lacks: {timers: [{arguments: 体检}]}
        right: [{change_plan: {keyword: 体检, cancel: true}}]
  - name: a name is corrected
    given: [/applied 星蓝科技 后端]
    steps:
      - say: 公司名写错了，是星澜科技，不是星蓝
        stores: {applications: [{company: 星澜科技}]}
        lacks: {applications: [{company: 星蓝}]}
        right: [{correct_application: {company: 星蓝科技, new_company: 星澜科技}}]
  - name: she does not consent to a deletion
    given: *applied
    steps:
      - say: 青禾那条记录删掉
        asks: true
        right: [{correct_application: {company: 青禾, delete: true}}]
      - say: 算了别删
        stores: {applications: [{company: 青禾}]}
        right: [好，没有删。]
  - name: notes of an interview
    given: *applied
    steps:
      - say: 刚面完星澜，问了索引失效和项目难点
        stores: {interview_notes: [{text: 索引}]}
        right: [{interview_notes: {company: 星澜, text: 问了索引失效和项目难点}}]
  - name: her list
    given: *applied
    steps:
      - say: 我都投过哪几家了，列一下
        shows: [星澜科技, 青禾网络]
        right: [{list_applications: }]
  - name: an export
    given: *applied
    steps:
      - say: 投递记录给我导一份表
        sends: .xlsx
        right: [{export_applications: }]
  - name: an application and a search in one message
    steps:
      - say: 蜀丰实业的会计我投了。另外广州有护士岗吗
        stores: {applications: [{company: 蜀丰实业}]}
        shows: [海州市人民医院]
        right:
          - track_application: {company: 蜀丰实业, title: 会计}
            search_jobs: {keywords: [护士], cities: [广州]}
