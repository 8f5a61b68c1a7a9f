"""What steps and tests tell a game to do. Each verb is written once, here."""
