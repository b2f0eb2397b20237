agents: [jobs]
scenes:
  - name: with a time
    steps:
      - say: 深圳一有新的嵌入式岗位就告诉我，每天晚上九点
        stores:
          subscriptions: [{criteria: {places: [深圳], keywords: [[嵌入式]]}, first_at: " 21:00"}]
        right: [{subscribe: {keywords: [嵌入式], cities: [深圳], when: 每天晚上九点}}]
  - name: weekly, reworded
    steps:
      - say: 帮我盯着南京的药师招聘，每周五中午十二点汇总一次就行
        stores: {subscriptions: [{criteria: {places: [南京]}, repeat: FR, first_at: " 12:00"}]}
        right: [{subscribe: {keywords: [药师], cities: [南京], when: 每周五中午十二点}}]
  - name: the last search
    given: [/jobs 武汉 光学]
    steps:
      - say: 那以后有了再通知我吧
        stores: {subscriptions: [{criteria: {places: [武汉], keywords: [[光学]]}}]}
        right: [{subscribe: }]
  - name: another time
    given: [/subscribe 上海 后端]
    steps:
      - say: 订阅改成每天早上七点半推
        stores: {subscriptions: [{first_at: " 07:30"}]}
        lacks: {subscriptions: [{first_at: " 20:00"}]}
        right: [{manage_subscriptions: {action: change, when: 每天早上七点半}}]
  - name: a pause with an end
    given: [/subscribe 上海 后端]
    steps:
      - say: 要期末考了，岗位推送先停一停，${day+10} 再恢复
        stores: {subscriptions: [{paused_until: "${day+10}"}]}
        right: [{manage_subscriptions: {action: pause, when: "${day+10}"}}]
  - name: one of two is cancelled
    given: [/subscribe 上海 后端, /subscribe 北京 法务, /subscribe]
    steps:
      - say: 北京那个订阅不要了
        stores: {subscriptions: [{criteria: {places: [上海]}}]}
        lacks: {subscriptions: [{criteria: {places: [北京]}}]}
        right: [{manage_subscriptions: {action: cancel, position: 2}}]
  - name: told not to cancel
    given: [/subscribe 上海 后端]
    steps:
      - say: 推送虽然有点多，但你可别给我取消啊
        keeps: [subscriptions]
        right: [好，订阅照旧。]
  - name: undoing takes the subscription, not the application
    given: [/applied 星澜科技 后端, /subscribe 上海 后端]
    steps:
      - say: 刚才那步手滑了，帮我撤回
        stores: {applications: [{company: 星澜科技}]}
        lacks: {subscriptions: [{}]}
        right: [{undo: }]
