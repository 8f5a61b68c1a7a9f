"""A game's variables by their maker's names, and the expressions that rules and tests make of them."""
