from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfc_cli.core.text.tokens import SCHEMES, Token, tokenise
from nfc_cli.core.trees.cleaning import clean_trees
from nfc_cli.core.trees.escapes import escape_brackets, unescape_brackets
from nfc_cli.core.trees.reading import read_trees, tree_from_string

AWKWARD = st.lists(
    st.sampled_from(
        [
            *"aAné1.,'’`\"-@#:;/()$&_* \t\n\u00a0\u200b\u200d\u0301\x07🦉",
            "n't",
            "'s",
            "www.",
            "No.",
            "etc.",
            "qu'",
            "-il",
        ]
    )
).map("".join)


def words(text, scheme="en"):
    return " ".join(token.text for token in tokenise(text, scheme))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, won't and CANNOT.", "I ca n't , wo n't and CAN NOT ."),
        ("She said, “don’t”.", "She said , “ do n’t ” ."),
        ("They'd've gone; we're gonna stay", "They 'd 've gone ; we 're gon na stay"),
        ("James' and O'Neill's ma'am", "James ' and O'Neill 's ma'am"),
        ("'Tell 'em,' he said in the '90s", "' Tell 'em , ' he said in the '90s"),
        ("the letter 's' and 'more'", "the letter ' s ' and ' more '"),
        ("i dont think thats its name", "i do nt think that s its name"),
        ("a well-known 54-year-old", "a well - known 54 - year - old"),
        ("e-mail the non-profit co-author", "e-mail the non-profit co-author"),
        ("over-the-counter, pre- and post-war", "over - the - counter , pre - and post-war"),
        ("anti-U.S. views rose 2.5-fold on Sat., .NET too", "anti-U.S. views rose 2.5 - fold on Sat. , .NET too"),
        ("the mid-'90s, Kafka-esque", "the mid-'90s , Kafka-esque"),
        ("Mr. J. R. Lee of Acme Inc., Calif., left.", "Mr. J. R. Lee of Acme Inc. , Calif. , left ."),
        ("the U.S. Army, e.g., at 5 p.m. today", "the U.S. Army , e.g. , at 5 p.m. today"),
        ("a Ph.D. thesis (see Fig. 2, pp. 3-9)", "a Ph.D. thesis ( see Fig. 2 , pp. 3 - 9 )"),
        ('He said "in the U.S." ', 'He said " in the U.S . "'),
        ("No. 5 said no. No. Never", "No. 5 said no . No . Never"),
        ("It ended.Then Node.js read notes.txt", "It ended . Then Node.js read notes.txt"),
        ("$1,200.50, 3.5%, US$4, £5m, 10km", "$ 1,200.50 , 3.5 % , US$ 4 , £ 5 m , 10 km"),
        ("at 9:30am on 12/25/2020 or 2020-12-25", "at 9:30 am on 12/25/2020 or 2020-12-25"),
        ("the 1980s, 21st, -4, .5, 1756-1763, 500-1000", "the 1980s , 21st , -4 , .5 , 1756 - 1763 , 500 - 1000"),
        ("call 713-555-0142", "call 713-555-0142"),
        ("Bring the file(s) :) now", "Bring the file ( s ) :) now"),
        ("(see https://example.org/a_(b)?x=1&y=2).", "( see https://example.org/a_(b)?x=1&y=2 ) ."),
        ("<jo.li@example.com>, example.org/a-b.", "< jo.li@example.com > , example.org/a-b ."),
        ("@jo likes #owls, C++, AT&T and/or #1", "@jo likes #owls , C++ , AT&T and / or # 1"),
        ("Wait...what?! No--never—ever", "Wait ... what ?! No -- never — ever"),
        ("Type [SEP] or </s> here", "Type [ SEP ] or < / s > here"),
        ("cafe\u0301 co\u00adoperate हिन्दी", "cafe\u0301 co\u00adoperate हिन्दी"),
        ("hi👍🏽👩\u200d🔬🇫🇷🇮🇸❤️", "hi 👍🏽 👩\u200d🔬 🇫🇷 🇮🇸 ❤️"),
        ("Rain  fell\t\ttoday\u00a0too.\r", "Rain fell today too ."),
        ("", ""),
    ],
)
def test_english(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L'homme qu’il voit jusqu'ici.", "L' homme qu’ il voit jusqu' ici ."),
        ("Aujourd'hui, quelqu'un dort", "Aujourd'hui , quelqu'un dort"),
        ("Qu'a-t-il dit ? Est-ce vrai ?", "Qu' a -t-il dit ? Est -ce vrai ?"),
        ("Donne-le-moi et va-t'en", "Donne -le -moi et va -t' en"),
        ("Jean-Paul a rendez-vous à Bar-le-Duc", "Jean-Paul a rendez-vous à Bar-le-Duc"),
        ("l'ex-ministre, peut-être celui-ci", "l' ex- ministre , peut-être celui-ci"),
        ("M. Roy, cf. art. 3, n°4 : 3,5 %...", "M. Roy , cf. art. 3 , n° 4 : 3,5 % ..."),
        ("«\u00a0du pain\u202f!\u00a0» traité(e)", "« du pain ! » traité(e)"),
    ],
)
def test_french(text, expected):
    assert words(text, "fr") == expected


def test_given_tokens_split_at_ascii_space_only():
    tokens = tokenise(" We\t\u200b  4\u00a0000 \x07 don't.", "whitespace")
    assert [token.text for token in tokens] == ["We", "\u200b", "4\u00a0000", "\x07", "don't."]


def test_offsets_count_code_points():
    assert tokenise("🦉 Owls hoot.", "en")[:2] == [Token("🦉", 0, 1), Token("Owls", 2, 6)]


@pytest.mark.parametrize("scheme", SCHEMES)
@given(text=AWKWARD | st.text())
def test_tokens_cover_the_text_in_order_and_fit_in_a_tree(scheme, text):
    tokens = tokenise(text, scheme)
    assert all(token.text and token.text == text[token.start : token.end] for token in tokens)
    assert all(first.end <= second.start for first, second in pairwise(tokens))
    assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())
    if tokens:
        leaves = tuple(escape_brackets(token.text) for token in tokens)
        assert tree_from_string("(S " + " ".join(f"(X {leaf})" for leaf in leaves) + ")").words == leaves


def test_curly_quotes_split_as_straight_ones_do(sample_data):
    for line in (sample_data / "sents.txt").read_text("utf-8").splitlines():
        assert words(line.replace("'", "’")) == words(line).replace("'", "’")


def test_the_sample_trees_have_the_tokens_of_the_sample_sentences(sample_data):
    lines = (sample_data / "sents.txt").read_text("utf-8").splitlines()
    trees = clean_trees(read_trees(sample_data / "ptb.trees"))
    assert [words(line) for line in lines] == [unescape_brackets(" ".join(tree.words)) for tree in trees]
