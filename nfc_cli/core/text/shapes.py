"""Token shapes that languages share, as verbose regular expressions.

Whatever may fail after reading ahead has a bounded length, which keeps tokenising linear.
"""

ALNUM = r"(?:[^\W_]|[\u0301\u200d])"
LETTER = r"[^\W\d_]"
END = rf"(?!{ALNUM})"

URL = r"""(?i:(?:https?|s?ftp|file)://|www\.|mailto:|doi:(?=10))
    (?:[.,;:!?'*]{0,9}+ (?:[^.,;:!?'*<>"`()\[\]—…«»] | \([\w%.,'-]{1,80}+\)))++"""
EMAIL = r"\w[\w.+-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)*+"
DOMAIN = rf"""(?:\w[\w-]{{0,40}}+\.){{1,5}}(?:com|org|net|edu|gov|info|io|uk|fr|de|eu){END}
    (?:/[\w/~%=&#+-]*+(?:[.?][\w/~%=&#+-]++)*+)?"""
HANDLE = rf"(?<!\w)[@\#]{LETTER}\w*+"
EMOTICON = rf"(?:(?<![\d(])[:;=][-'o]?(?:\)++|\(++|[DPp/|\]]){END} | (?<!\w)<3{END} | \^_*\^ | -_+-)"
INITIALS = rf"(?:{LETTER}\.){{2,8}}+{END} | [A-Z](?:\.[A-Z]){{1,7}}+{END}"
FLAG = r"[\U0001f1e6-\U0001f1ff]{2}"
SYMBOL = r"(?s:.)(?:\u0301|\u200d\W?)*+"
