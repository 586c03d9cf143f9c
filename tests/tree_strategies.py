"""Random and extreme trees for tests."""

from hypothesis import strategies as st

from nfc_cli.core.trees.reading import tree_from_string

LABELS = ["S", "NP", "NP-SBJ-1", "NP=2", "VP", "PP", "ROOT", "TOP-1", "CODE", "META", "NML", "NP##case=nom##", "SENT"]
TAGS = ["NN", "VB", "DT", "CC", "-NONE-", "ID", "-LRB-", '"', ",", ".", "CODE", "N-D", "NC##g=f##", "PRP$"]
WORDS = ["owl", "the", "and", "*T*-1", "0", "\\", "4\u00a0000", '"', "-LRB-", "<b>", "猫", "a-b", "&lt;", "50%_", "é"]


def brackets(labels=LABELS, tags=TAGS, words=WORDS):
    """Trees as one-line text, made without the code under test."""
    leaf = st.builds("({} {})".format, st.sampled_from(tags), st.sampled_from(words))

    def phrase(child):
        return st.builds(
            "({} {})".format, st.sampled_from(labels), st.lists(child, min_size=1, max_size=4).map(" ".join)
        )

    return phrase(st.recursive(leaf, phrase, max_leaves=10))


def trees(**choices):
    return brackets(**choices).map(tree_from_string)


DEEP = "(S (NN w) " * 1200 + "(VB go)" + ")" * 1200
CHAIN = "(S " * 1200 + "(VB go)" + ")" * 1200
WIDE = "(S " + "(NN w) " * 1200 + "(VB go))"
EXTREMES = {"deep": DEEP, "chain": CHAIN, "wide": WIDE}
