"""The shares of time that skills ask for, among offers of one priority. Novelty adds to each.

They are set by hand, against walking to new ground, which has the usual share.
"""

RARE = 0.03
"""For what has been done before, or takes time from play that is going well."""
SMALL = 0.2
"""For what may pay, beside something likelier."""
HALF = 0.4
"""For what has not been tried here."""
USUAL = 1.0
LARGE = 1.5
"""For what is likeliest to pay once the usual work is done or cannot be done."""
BEFORE_MASHING = 2.0
"""For what may lead to aimed play, and so goes ahead of random input."""
MAIN = 4.0
"""For what seems to be the way that this game is played."""
FOREMOST = 8.0
"""For what other play depends on, such as finding the player."""
OVERRIDING = 100.0
"""For what other offers of its priority would spoil."""
