from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from text_tokens import TextToken, tokenise

from nfc_cli.core.text.scanning import LANGUAGES
from nfc_cli.core.text.tokens import SCHEMES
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
        ("VOIE(S) aux élèves, à -6°C", "VOIE(S) aux élèves , à -6 °C"),
    ],
)
def test_french(text, expected):
    assert words(text, "fr") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("„Am 3. Oktober“, z.B. um 9:30, kam Dr. Roth.", "„ Am 3. Oktober “ , z.B. um 9:30 , kam Dr. Roth ."),
        ("Die E-Mail kostet 1.200,50€ bzw. 3%.", "Die E-Mail kostet 1.200,50 € bzw. 3 % ."),
        ("¿Vive la Sra. Ruiz en EE.UU. o no?", "¿ Vive la Sra. Ruiz en EE.UU. o no ?"),
        ("Hún kom 17. júní, þ.e. árið 1944.", "Hún kom 17. júní , þ.e. árið 1944 ."),
        ("L'uomo dell'anno, Ankara'da, EU:n col·legi", "L' uomo dell' anno , Ankara'da , EU:n col·legi"),
        ("кто-то купил м'ясо, т.е. еду", "кто-то купил м'ясо , т.е. еду"),
        ("Πού είσαι; Εδώ· ναι.", "Πού είσαι ; Εδώ · ναι ."),
        ("डॉ. राम ने हिन्दी पढ़ी।", "डॉ. राम ने हिन्दी पढ़ी ।"),
        ("தமிழ் ஒரு மொழி.", "தமிழ் ஒரு மொழி ."),
        ("كَتَبَ، ثم دفع ٣٫٥٪؛ لماذا؟", "كَتَبَ ، ثم دفع ٣٫٥ ٪ ؛ لماذا ؟"),
        ("می\u200cروم.\u200f", "می\u200cروم .\u200f"),
        ('צה"ל אמר: "כן"', 'צה"ל אמר : " כן "'),
        ("Sjá https://example.is/a?b=1, jo@example.is.", "Sjá https://example.is/a?b=1 , jo@example.is ."),
    ],
)
def test_generic(text, expected):
    assert words(text, "generic") == expected


@pytest.mark.parametrize("scheme", LANGUAGES)
@pytest.mark.parametrize(
    "path",
    [
        *("/srv/backup/may.tar", "/etc", "/var/log/", "/usr/lib/x86_64-linux-gnu/libc.so.6", "/home/zoé/.ssh/id_rsa"),
        *("~/notes/to-do.md", "~jo/bin", "./run.sh", "../../data", "$HOME/.cache", "${HOME}/bin", ".git/config"),
        *("src/main.rs", "docs/api/", "src/core/text", "node_modules/left-pad", "logs/*.gz", "*.csv", "my-notes.txt"),
        *(r"C:\Users\Jo\Report.DOCX", "D:/games/save1", r"\\server\share\a", r"%APPDATA%\nfc", r"..\bin\a.exe"),
        *(r"docs\index", "C:\\", ".gitignore", "s3://bucket/a-b/c"),
    ],
)
def test_a_path_is_one_token(path, scheme):
    assert words(f'Open {path}, "{path}" ({path}) {path}.', scheme) == f'Open {path} , " {path} " ( {path} ) {path} .'


def test_slashes_between_words_make_no_path():
    expected = "he / she / they , km / h , a.m. / p.m. , big / small , and / or"
    assert words("he/she/they, km/h, a.m./p.m., big/ small, and /or") == expected


def test_an_unlisted_abbreviation_keeps_its_stop():
    assert words("Hmm. Kent Equip. & Twp. Hall sell 2 pkgs. each") == "Hmm . Kent Equip. & Twp. Hall sell 2 pkgs. each"


@pytest.mark.parametrize("scheme", LANGUAGES)
@pytest.mark.parametrize(
    "emoji",
    [
        *("👍🏽", "🇮🇸", "❤️", "1️⃣", "#️⃣", "*️⃣", "ℹ️", "‼️", "©️", "🏳️\u200d🌈", "👨\u200d👩\u200d👧", "🧑🏿\u200d🤝\u200d🧑🏻"),
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
)
def test_an_emoji_is_one_token(emoji, scheme):
    assert words(f"oh{emoji}{emoji}yes 5{emoji}!", scheme) == f"oh {emoji} {emoji} yes 5 {emoji} !"


def test_given_tokens_split_at_ascii_space_only():
    tokens = tokenise(" We\t\u200b  4\u00a0000 \x07 don't.", "whitespace")
    assert [token.text for token in tokens] == ["We", "\u200b", "4\u00a0000", "\x07", "don't."]


def test_offsets_count_code_points():
    assert tokenise("🦉 Owls hoot.", "en")[:2] == [TextToken("🦉", 0, 1), TextToken("Owls", 2, 6)]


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


@pytest.mark.parametrize("scheme", LANGUAGES)
def test_an_escaped_bracket_is_one_token(scheme):
    spaced = "Ada -LRB- co -RRB- -LSB- 1 -RSB- -LCB- bar -RCB- -RRB- ."
    assert words(spaced, scheme) == spaced
    assert words("Ada -LRB-co-RRB- -LSB-1-RSB- -LCB-bar-RCB--RRB-.", scheme) == spaced


@pytest.mark.parametrize(
    ("scheme", "text", "expected"),
    [
        ("fr", "Les étudiant·e·s sont là.", "Les étudiant·e·s sont là ."),
        ("fr", "L'acteur·rice·s, ami‧e‧s, élu⋅es et chef•fe•s", "L' acteur·rice·s , ami‧e‧s , élu⋅es et chef•fe•s"),
        ("fr", "Les citoyen.ne.s et auteur.rice.s sont élu.e.s.", "Les citoyen.ne.s et auteur.rice.s sont élu.e.s ."),
        ("fr", "Les invité(e)s et directeur(trice)s", "Les invité(e)s et directeur(trice)s"),
        ("fr", "Paris · Lyon, fini.le reste", "Paris · Lyon , fini . le reste"),
        ("generic", "Die Student*innen und Lehrer:innen", "Die Student*innen und Lehrer:innen"),
        ("en", "See 12 Vet. App. 369 (Tex. Ct. App. 1999).", "See 12 Vet. App. 369 ( Tex. Ct. App. 1999 ) ."),
        ("en", "It fell (by half).4", "It fell ( by half ) . 4"),
    ],
)
def test_inclusive_forms_citations_and_footnotes(scheme, text, expected):
    assert [token.text for token in tokenise(text, scheme)] == expected.split()
