# jobgate's configuration. It runs as it is: whatever lacks its credentials is skipped.
# Put secrets in a file named .env beside this one, one NAME=value a line.
# docs/configuration.md lists every key.

server:
  host: ${JOBGATE_HOST:-127.0.0.1}
  port: ${JOBGATE_PORT:-8080}

database: sqlite:///data/jobgate.db   # or postgresql://user:password@host/name
timezone: Asia/Shanghai
language: zh                          # or en, for the gateway's own sentences

models:                               # any OpenAI-compatible provider
  chat:
    base_url: https://api.deepseek.com
    api_key: ${DEEPSEEK_API_KEY}
    model: deepseek-flash
  vision:                             # reads posters and screenshots
    base_url: https://api.deepseek.com
    api_key: ${DEEPSEEK_API_KEY}
    model: deepseek-flash

agents: [agents.jobs]                 # modules, or your own agent; see docs/office-bot.md
admins: []                            # such as "feishu:ou_abc"; /whoami in a chat shows yours
access: open                          # or allowlist, invite

limits:
  messages_per_minute: 20             # per user; 0 is no limit

channels:
  - type: feishu                      # `jobgate login feishu` sets both; see docs/feishu.md
    app_id: ${FEISHU_APP_ID}
    app_secret: ${FEISHU_APP_SECRET}
  - type: dingtalk                    # see docs/dingtalk.md
    client_id: ${DINGTALK_CLIENT_ID}
    client_secret: ${DINGTALK_CLIENT_SECRET}
  - {type: wechat, name: wechat}      # personal WeChat; add accounts with `jobgate login wechat`
  - type: wechat_mp                   # an Official Account; see docs/wechat-official-account.md
    name: mp
    app_id: ${WECHAT_MP_APP_ID}
    app_secret: ${WECHAT_MP_APP_SECRET}
    token: ${WECHAT_MP_TOKEN}
    aes_key: ${WECHAT_MP_AES_KEY}
  - type: wecom                       # a WeCom smart bot; see docs/wecom.md
    bot_id: ${WECOM_BOT_ID}
    secret: ${WECOM_SECRET}
