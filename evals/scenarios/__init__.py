"""Reading scenarios: what real tasks cost with speedread and with two baselines."""
