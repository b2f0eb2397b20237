"""What the operator can see of a running gateway: its log, its metrics and each turn's trace."""
