"""The rules, as pure functions: `decide` judges a command, `evolve` applies an event, `prompt` says what is legal."""
