agents: [order_bot:support]
language: en
database: ${DATABASE:-sqlite:///data/orders.db}
models:
  chat:
    base_url: ${MODEL_URL:-https://api.deepseek.com}
    api_key: ${MODEL_KEY}
    model: ${MODEL_NAME:-deepseek-flash}
