"""The causes of syntax errors, in plain words. The first row that fits is taken."""

from keyword import kwlist

_RESERVED = rf"\b(?:{'|'.join(word for word in kwlist if word.islower())})\b"
_PLAIN = rf"\b(?!{_RESERVED}|(?:print|match|case)\b)\w+\b"  # a word that means nothing special
_BRACES = "Python marks a block with `:` and indenting, not `{{`."
# A pattern for Python's message with the statement on the next line, the kind, and words that take the groups.
MESSAGES = [
    (r"^.*(null bytes|'utf-8' codec|encoding|UTF-8)", "encoding", "Python cannot read this file. Save it as UTF-8."),
    (r"^.*\n(>>>|In ?\[\d*\]:)", "pasted prompt", "`{0}` is the prompt of Python's shell, and not code. Remove it."),
    (r"^.*\n(//|/\*|<!--)", "not code", "a comment starts with `#` in Python, not with `{0}`."),
    (r"^.*\n[$!%]? *(pip3?|python3?|conda) +[-a-z]", "not code", "`{0} ...` is a command for the terminal, not code."),
    (r'^.*\n(Traceback \(most|File ".*", line|Python \d\.\d)', "not code", "this is pasted output. Remove it."),
    (rf"^unterm.*\n{_PLAIN}(?: \w+)+'\w+ [\w ,.]*$", "not code", "this is not code. Notes need `#`."),
    (r"^unterm.*\n[^'\"]*'[\w ]*(\w'[stm])\b[^'\"]*'[^']*$", "apostrophe", "`{0}` ends the text. Use double quotes."),
    (r"'unicodeescape'|^unterminated.*\n.*\\['\"]\)*$", "backslash", "in quotes, write a backslash twice: `\\\\`."),
    (r"^invalid character '([‘’“”])", "curly quote", "`{0}` is a curly quote. Retype it as a straight one."),
    (r"non-printable character (\S+)", "odd character", "this line holds an invisible character, {0}. Retype it."),
    (r"^invalid character '(.)", "odd character", "Python cannot read the character `{0}`. Retype or remove it."),
    (r"^unterminated", "unpaired quote", "a quote on this line has no partner. Text needs the same one at each end."),
    (r"^f-string", "f-string", "Python cannot read a `{{...}}` in this f-string. Check its brackets and quotes."),
    (r"^unmatched '(.)", "extra bracket", "a `{0}` on this line closes nothing. Remove it, or add its partner."),
    (r"'(.)' does not match.*'(.)'", "wrong bracket", "`{0}` cannot close `{1}`. Check how the brackets pair up."),
    (r"^.*\n(\w[^=\n]*\)|else|try|do|(if|while) .*\w(?<! in)) *\{(?!.*\}.)", "braces", _BRACES),
    (r"^inconsistent use of tabs", "indentation", "tabs and spaces are mixed. Indent with spaces only."),
    (r"^unexpected indent", "indentation", "this line is indented too far. Only a colon starts a deeper block."),
    (r"^unindent", "indentation", "this line does not line up with any block that it could belong to."),
    (r"^'(\w+)' (?:outside|not.*) (function|loop)", "out of place", "`{0}` is outside a {1}. Check its indentation."),
    (r"^Missing parentheses.*'print'", "print statement", "print needs parentheses: `print(x)`, not `print x`."),
    (r"^expected 'except'", "lone try", "the `try` above needs an `except` that lines up with it, before other code."),
    (r"^leading zeros", "leading zero", "a whole number cannot start with 0. Remove the leading zero."),
    (r"^.*(argument|default) follows", "argument order", "in the brackets, everything with `name=` must come last."),
]
KEYWORDS = ("if", "elif", "else", "for", "while", "def", "class", "return", "import", "from", "try", "and", "or", "in")
_NO_KEYWORD = rf"(?!(?:{'|'.join(KEYWORDS)}|except|with|assert|global|nonlocal|del|raise|not)\b)"
_FOREIGN = {"=>": ">=", "=<": "<=", "<>|=!": "!=", "&&": "and", r"\|\|": "or", r"\B!\b": "not", "else *if": "elif"}
_FOREIGN |= {r"!==|\bnot *==?": "!=", "===": "==", r"\bis not in\b": "not in", r"\bmod\b": "%"}
_TYPE = r"\b(?:int|float|double|long|char|bool|boolean|str|[sS]tring|void|var|let|const)"
_DECLARED = rf"^({_TYPE})(?:\[\])? +(?!input){_PLAIN} *(?:[,;[]|$)|^(public|private|static|using) +\w+ +\w"
_GAP = r'(?<=[\w)\]}"]) +(?=[\w"{])|(?<=[)\]}"])(?=\w)|(?<=[\w)\]}])(?=")'  # between two values
_BARE_TEXT = r"(?:print|input|split) *\((?:[^()]*,)? *([^\W\d]\w*(?: +\w+)+[ .:!?]*|\w[\w ]*[:!?][\w :!?]*|[*,])[,)]"
_SECOND_STATEMENT = r'[\w)\]"](?<!return)([ ,]*)\b(?=print *\(|\w+ *[-+*/]?=[^=]|(?:import|return) |(?:if|for) .*:$)'
_NO_VALUE = r"(?:[-+*/%=<>,([]|\":|\b(?:and|or|not|in|if|elif|while))()(?=\s*(?:[,)\]}:]|for\b|$)| +[<>=!])"
_NO_COLON = r'^(?:if|el|for|wh|def).*?( )(?:print|return)|"( +).*\}$|^(?:else|try|finally)( +)(?!if\b)\w'
_CALL_TARGET = r"^(?!(?:print|input|int|float|str|len|range|round|sum|max|min)\b)[\w.]+(\([^=]+\)) *[-+*/]?=(?!=)"
_COMPARE = "`=` stores a value, and cannot stand here. To compare, write `==`."
_SIDE_BY_SIDE = "{before} and {after} stand side by side with no operator or comma between them."
_TARGET = rf'(?:^{_NO_KEYWORD}|=) *((?=[\w"([])[^=]*?[\w")\]]) *[-+*/]?(?==[^=])'

# A pattern, what to try in place of its group (KEYWORD: each one like it), the kind, and the words for when that works.
# SURE marks a pattern that is wrong wherever it stands. It needs no trial, so a second slip in the line cannot hide it.
EDITS = [
    (r";?$", ":", "missing colon", "this line needs a colon `:` at its end."),
    (_DECLARED, "SURE", "declaration", "Python has no declarations with {old}. Just give a name a value: `x = 0`."),
    (r"^(global|nonlocal) [\w, ]+[-+*/]?=", "SURE", "global", "{old} takes only names. Assign on the next line."),
    (r"\\[nt]?(?!\n)", "SURE", "backslash", "{old} is outside the quotes, and only has a meaning inside them."),
    (r"^for *\(.*;.*;.*", "SURE", "for without in", "Python has no `for (...; ...; ...)`. Write `for i in range(n):`."),
    (r"(?:=|^return ).*(\?[^?]+:)", "+", "wrong operator", "Python has no `test ? a : b`. Write `a if test else b`."),
    (rf"(?<!\d)\.({_RESERVED})(?<!import)", "SURE", "not a name", "{old} is a keyword, not a method. Check the name."),
    (r"(?:\+\+|--)(?![\w (])", "", "increment", "Python has no `++` or `--`. Write `+= 1` or `-= 1`."),
    (r"[-+*/%<>=!]( +)=|\*( +)\*|/( +)/", "", "split operator", "remove the space between {before} and {after}."),
    *((old, f" {new} ", "wrong operator", "Python writes {new}, not {old}.") for old, new in _FOREIGN.items()),
    (r"^else(?=.+:$|[^:]*(?:[<>]|[=!]=))", "elif", "else with a test", "`else` takes no condition. Only `elif` does."),
    (rf"^({_TYPE}) +\w+ *=|\b(then|do|each|new|the)\b", "", "extra word", "{old} is not needed here."),
    (rf"^def .*?({_TYPE}) +\w", "SURE", "extra word", "{old} is not needed before a parameter's name."),
    (r"^(?!print|elif|if)(?=\w+ *\([\w, ]*\) *:$)", "def ", "missing def", "to define {after}, put `def` before it."),
    (r"^(?!return)\w+(?= *=[^=])|\blambda\b", "x", "not a name", "{old} cannot be used as a name. Choose another."),
    (rf'^{_NO_KEYWORD}\w+|(?<=[^"] ){_NO_KEYWORD}\w+(?= [^"])', "KEYWORD", "misspelling", "write {new}, not {old}."),
    (r"^for\b(?!.*\bin\b).*", "x", "for without in", "write `for item in items:`, or `while` to test a condition."),
    (rf"^(?:def +)?{_NO_KEYWORD}([\w.]+(?: +\w+)+) *(?:=|\(.*:$)", "x", "spaced name", "a name cannot hold a space."),
    (r"^def .*?\b(\w+ +\w+) *[,)=]", "x", "spaced name", "{old} has a space. Make it one name, or add a comma."),
    (r"^(?:function\b|def\b(?! +\w+ *\()).*", "x", "def line", "a function starts like this: `def my_name(a, b):`."),
    (_NO_COLON, ":", "missing colon", "put a `:` after {before}."),
    (_SECOND_STATEMENT, "\n", "two statements", "two statements share this line. Start a new line at {after}."),
    (r"^(?:import|from)\b.*", "x", "import line", "write `import a`, `import a as b` or `from a import b`."),
    (r'\b(?:input|int|float|len|range|format)\b( *)[\w"]', "+", "bare call", "{before} needs `(...)` to be called."),
    (r'(?:\bend|\bsep|^\w+(?= *\[\]$))( *)["[]', "=", "missing =", "an `=` is missing after {before}."),
    (_BARE_TEXT, '""', "missing quotes", "Python reads {old} as code. Text needs quotes, and values need commas."),
    (rf"^{_NO_KEYWORD}\w+[,:]?(?: +\w+){{2}}[\w ,.:!?-]*(?<!:)$", "", "not code", "this is not code. Notes need `#`."),
    (r"\b\d+[^\W\d]\w*", "x", "digit first", "{old} is not a name: it starts with a digit. To multiply, use `*`."),
    (r'" *(\{[\w:.]*\})|(\{[\w:.]*\}) *"', "SURE", "placeholder", "{old} is outside the quotes. Move it inside them."),
    (_GAP, "*", "side by side", _SIDE_BY_SIDE),
    (rf'{_GAP}|(?<=[\w)\]}}"])\s+(?!print)(?=[\w"{{])', ",", "missing comma", "a comma is missing after {before}."),
    (r'[\w)\]"]( for [\w, ]+ in )', "+", "bare for", "`... for ... in ...` needs brackets of its own around it."),
    (r"^def \w+ *\((.+)\)|^for (.+?) in\b", "x", "not a name", "only plain names and commas fit where {old} is."),
    (_NO_VALUE, " x ", "missing value", "a value is missing after {before}."),
    (_CALL_TARGET, "[x]", "round index", "{old} calls {before}, so `=` cannot store there. An item needs `[...]`."),
    (_TARGET, "x", "not a name", "`=` stores a value in the name on its left, and {old} is not a name."),
    (r"=(?=[^=()[\]]*[]}])|=(?=.*\}$)", ":", "misplaced =", "`=` stores a value, so it cannot be in these brackets."),
    (r"(?<![=<>!])=(?!=)(?=.*:$)|^(?:if|elif|while|return|assert)\b.*?[^=<>!](=)(?!=)", "==", "misplaced =", _COMPARE),
    (r"(?<![=<>!])=(?!=)", "==", "misplaced =", "`=` cannot join {before} and {after}. It stores a value in a name."),
    (r"(?:^if |^while |\()[^=]*?([-+*/]=)", "+", "misplaced =", "{old} changes a name, and needs a line of its own."),
    (r"^(?:if|elif|while)\b.*?(,)", " and ", "comma in a condition", "join conditions with `and` or `or`, not `,`."),
    (rf"^{_NO_KEYWORD}.*(:)$", "", "extra colon", "only a line that starts with a word like `if` ends in `:`."),
    (r"[\w\]](\([^()]*:[^()]*\))", "[x]", "colon in brackets", "`:` cannot stand in {old}. A call takes commas."),
    (r"\([^()]*:[^()]*\)|\[[^][]*:[^][]*\]", " x", "colon in brackets", "`key: value` needs `{{...}}`, unlike {old}."),
    (r"(?<=[\w\]])\{[^{}]*\}", "(x)", "wrong bracket", "after {before}, use `(...)` to call or `[...]` for an item."),
    (r'(?!:$|^@)[^\w\s",()[\]{}]', " ", "stray sign", "the {old} between {before} and {after} does not belong there."),
    (r"(?<!\d)\.[=<>]|=[<>]|><|&&|\|\||[=!]==", "SURE", "wrong operator", "Python has no operator {old}."),
    (r"[;:]|(?<!\d)\.", ",", "wrong separator", "{old} cannot separate {before} from {after}. Use a comma or `+`."),
    (r"\b(?:range|input|len)\b(?= +(?!in\b|if\b|and\b|or\b)\w)", "SURE", "bare call", "{old} needs `(...)` after it."),
    (rf'(?:{_PLAIN}|[)\]}}"])( *){_PLAIN}|(?:{_PLAIN}|[)\]}}])( *)"', "SURE", "side by side", _SIDE_BY_SIDE),
    (r"^(?:if|elif)\b[^:]*\b(else)\b|\) *(else|elif)\b", "SURE", "detached else", "{old} must start a new line."),
    (rf"(?!^){_RESERVED}", "x", "keyword", "{old} is a keyword, which cannot stand after {before}."),
    (r"[$?`]|!(?!=)", "SURE", "stray sign", "{old} means nothing to Python here. If it is text, put it in quotes."),
]
