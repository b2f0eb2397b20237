agents: [library_pack]
packs:
  library: {loan_days: 21}
