agents: [coach, tracker]
scenes:
  - name: two offers in shorthand
    steps:
      - say: 翠屏给 14k×14，望江是年包 21 万还包住，怎么选
        stores:
          offers: [{monthly: 14000, months: 14}, {yearly: 210000, perks: 包住}]
        right:
          - compare_offers:
              told:
                - {company: 翠屏, monthly: 14000, months: 14}
                - {company: 望江, yearly: 210000, perks: 包住}
  - name: an offer is corrected
    given: [/offers 翠屏 14k×14]
    steps:
      - say: 翠屏那边我听岔了，是十三薪，另外每月有 500 餐补
        stores: {offers: [{monthly: 14000, months: 13, allowance: 500}]}
        right: [{compare_offers: {told: [{company: 翠屏, months: 13, allowance: 500}]}}]
  - name: a date to answer by
    steps:
      - say: 白鹭发 offer 了，月薪九千，解决户口，${day+6} 之前要答复
        stores: {offers: [{monthly: 9000, hukou: true}], events: [{starts_at: "${day+6}"}]}
        right:
          - compare_offers:
              told: [{company: 白鹭, monthly: 9000, hukou: true, reply_by: "${day+6}"}]
  - name: a morning brief
    steps:
      - say: 以后每天七点四十跟我说一下当天要忙啥
        stores: {timers: [{action: send_brief, due_at: " 07:40"}]}
        right: [{morning_brief: {when: 每天早上七点四十}}]
  - name: the brief is stopped, and no more
    given: [/brief, /remind 明天九点 交材料]
    steps:
      - say: 早报不用再发了
        stores: {timers: [{arguments: 交材料}]}
        lacks: {timers: [{action: send_brief}]}
        right: [{morning_brief: {stop: true}}]
  - name: a calendar
    steps:
      - say: 面试安排能直接出现在我 iPhone 的日历里吗，帮我弄一下
        stores: {calendar_keys: [{}]}
        right: [{calendar_address: }]
  - name: signing asks before it winds down
    given: [/offers 翠屏 14k×14, /applied 望江物流 管培生, /remind 明天九点 刷题]
    steps:
      - say: 定了！和翠屏签三方了
        stores: {application_steps: [{stage: 已接受}], timers: [{arguments: 刷题}]}
        lacks: {application_steps: [{stage: 已放弃}]}
        right: [{update_application: {company: 翠屏, stage: 已接受}}]
