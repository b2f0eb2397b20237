"""What admins are told of the set-up, in their chats."""

MODEL_ALERTS = {
    "balance": "模型 {model} 的账户余额不足，请到服务商处充值。充值后自动恢复，不用重启。",
    "credentials": "模型 {model} 的密钥被服务商拒绝了。请更换 api_key 后重启。",
}
