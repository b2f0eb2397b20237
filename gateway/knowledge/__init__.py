"""The operator's side of agents' documents."""
