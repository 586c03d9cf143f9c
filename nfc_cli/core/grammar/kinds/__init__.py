"""The kinds of fact. Each is a module or package here with a function `facts(survey, arguments)`, and a row in KINDS.

`arguments` are what the user's targets name after a colon, such as features or roles. It is empty for all of them.
"""

# Each kind, in the order of a grammar, with the targets that ask for it besides `all` and its own name.
KINDS = {
    "inventory": (),
    "alignment": ("case",),
    "position": (),
    "order": (),
    "marking": ("case",),
    "government": ("case",),
    "agreement": (),
    "omission": (),
}
