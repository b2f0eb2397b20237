agents:
  - name: office
    purpose: 就业手续和政策问答：三方协议、档案、户口、补贴
    examples: [三方协议丢了怎么办, 档案会寄到哪里, 求职补贴怎么申请, 户口怎么迁, 就业中心几点上班]
    instructions: 你是学校就业指导中心的助手，回答要简短、客气。
    knowledge: [handbook/]
    tools: [reminders]
models:
  chat: {api_key: "${DEEPSEEK_API_KEY}"}
