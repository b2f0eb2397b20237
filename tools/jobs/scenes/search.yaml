agents: [jobs, collect]
given:
  - files: [jobs.csv]
  - /publish 1
scenes:
  - name: a city and a role
    steps:
      - say: 杭州有没有后端的岗位
        shows: [青禾网络]
        hides: [星澜科技]
        keeps: [profiles]
        right: [{search_jobs: {keywords: [后端], cities: [杭州]}}]
  - name: reworded, with a typing error
    steps:
      - say: 想留在成都做帐，有啥会记的活儿没
        shows: [蜀丰实业]
        right: [{search_jobs: {keywords: [会计], cities: [成都]}}]
  - name: in English
    steps:
      - say: any front-end internships in Shanghai?
        shows: [澄江软件]
        hides: [星澜科技]
        right: [{search_jobs: {keywords: [前端], cities: [上海], job_types: [实习]}}]
  - name: two exclusions
    steps:
      - say: 看看上海的岗位，外包和销售就别给我了
        shows: [星澜科技]
        hides: [拓行人力, 恒信商贸]
        right: [{search_jobs: {cities: [上海], exclude: [外包, 销售]}}]
  - name: a range of pay keeps its ceiling
    steps:
      - say: 后端，月薪一万五到两万之间的
        shows: [青禾网络]
        hides: [远帆数据, 拓行人力]
        right: [{search_jobs: {keywords: [后端], min_pay: 15000, max_pay: 20000}}]
  - name: 4K is no pay
    steps:
      - say: 有没有剪4K视频的工作
        shows: [映川影视]
        right: [{search_jobs: {keywords: [剪辑]}}]
  - name: a city in an employer's name is no place
    steps:
      - say: 青岛云酿啤酒还在招人吗
        shows: [市场管培生]
        right: [{search_jobs: {keywords: [云酿啤酒]}}]
  - name: a postdoc is no degree of hers
    steps:
      - say: 上海的博士后岗位有哪些
        shows: [松岭研究院]
        hides: [星澜科技]
        keeps: [profiles]
        right: [{search_jobs: {keywords: [博士后], cities: [上海]}}]
  - name: Master in a title is no degree of hers
    steps:
      - say: 我是想问 Scrum Master 有哪些在招
        shows: [敏行咨询]
        keeps: [profiles]
        right: [{search_jobs: {keywords: [Scrum Master]}}]
  - name: for a friend
    given: [/profile 专业 会计学]
    steps:
      - say: 我室友学护理的，帮她搜下广州的护士岗
        shows: [海州市人民医院]
        keeps: [profiles]
        right: [{search_jobs: {keywords: [护士], cities: [广州]}}]
  - name: a school subject is no degree of hers
    steps:
      - say: 想回山西当高中数学老师，有岗位吗
        shows: [晋源实验中学]
        lacks: {profiles: [{facts: {degree: 高中}}]}
        right: [{search_jobs: {keywords: [数学, 教师], cities: [山西]}}]
  - name: a follow-up keeps the role
    given: [/jobs 成都 会计]
    steps:
      - say: 只看国企的呢
        shows: [蜀丰实业]
        hides: [青岛云酿, 锦程]
        right: [{search_jobs: {mode: refine, job_types: [国企]}}]
  - name: a correction
    given: [/jobs 上海 后端]
    steps:
      - say: 打错了，不是上海，是杭州
        shows: [青禾网络]
        hides: [星澜科技]
        right: [{search_jobs: {mode: refine, cities: [杭州]}}]
  - name: closing soon
    steps:
      - say: 三天内就要截止的岗位有哪些
        shows: [青岛云酿啤酒]
        hides: [星澜科技]
        right: [{search_jobs: {closing: "${day+3}"}}]
  - name: details of one in the list
    given: [/jobs 蜀丰实业]
    steps:
      - say: 第一个的完整要求发我看看
        shows: [月末结账]
        right: [{job_details: {position: 1}}]
  - name: a search, and then saving its result
    steps:
      - say: 搜下太原的数学老师岗位，搜到了直接帮我收藏
        stores: {applications: [{company: 晋源实验中学}], application_steps: [{stage: 收藏}]}
        right:
          - {search_jobs: {keywords: [数学], cities: [太原], then: 收藏}}
          - {track_application: {position: 1, only_saved: true}}
