"""The causes of syntax errors, in plain words. The first row that fits is taken."""

# A pattern for Python's message with the statement on the next line, the kind, and words that take the groups.
MESSAGES = [
    (r"^.*(null bytes|'utf-8' codec|encoding|UTF-8)", "encoding", "Python cannot read this file. Save it as UTF-8."),
    (r"'unicodeescape'|^unterminated.*\n.*\\['\"]\)*$", "backslash", "in quotes, write a backslash twice: `\\\\`."),
    (r"^invalid character '([‘’“”])", "curly quote", "`{0}` is a curly quote. Retype it as a straight one."),
    (r"non-printable character (\S+)", "odd character", "this line holds an invisible character, {0}. Retype it."),
    (r"^invalid character '(.)", "odd character", "Python cannot read the character `{0}`. Retype or remove it."),
    (r"^unterminated", "unpaired quote", "a quote on this line has no partner. Text needs the same one at each end."),
    (r"^f-string", "f-string", "Python cannot read a `{{...}}` in this f-string. Check its brackets and quotes."),
    (r"^unmatched '(.)", "extra bracket", "a `{0}` on this line closes nothing. Remove it, or add its partner."),
    (r"'(.)' does not match.*'(.)'", "wrong bracket", "`{0}` cannot close `{1}`. Check how the brackets pair up."),
    (r"^.*\n((if|for|while|def)\b.*\)|else) *\{", "braces", "Python marks a block with `:` and indenting, not `{{`."),
    (r"^inconsistent use of tabs", "indentation", "tabs and spaces are mixed. Indent with spaces only."),
    (r"^unexpected indent", "indentation", "this line is indented too far. Only a colon starts a deeper block."),
    (r"^unindent", "indentation", "this line does not line up with any block that it could belong to."),
    (r"^'(\w+)' (?:outside|not.*) (function|loop)", "out of place", "`{0}` is outside a {1}. Check its indentation."),
    (r"^Missing parentheses.*'print'", "print statement", "print needs parentheses: `print(x)`, not `print x`."),
    (r"^leading zeros", "leading zero", "a whole number cannot start with 0. Remove the leading zero."),
    (r"^.*(argument|default) follows", "argument order", "in the brackets, everything with `name=` must come last."),
]
KEYWORDS = ("if", "elif", "else", "for", "while", "def", "class", "return", "import", "from", "try", "and", "or", "in")
_NO_KEYWORD = rf"(?!(?:{'|'.join(KEYWORDS)}|except|with|assert)\b)"
_FOREIGN = {"=>": ">=", "=<": "<=", "<>|=!": "!=", "&&": "and", r"\|\|": "or", r"\B!\b": "not", "else *if": "elif"}
_GAP = r'(?<=[\w)\]}"]) +(?=[\w"{])|(?<=[)\]}"])(?=\w)|(?<=[\w)\]}])(?=")'  # between two values
_BARE_TEXT = r"(?:print|input|split) *\((?:[^()]*,)? *([^\W\d]\w*(?: +\w+)+[ .:!?]*|\w+[:!?] *|[*,])[,)]"
_SECOND_STATEMENT = r'[\w)\]"](?<!return)([ ,]*)\b(?=print *\(|\w+ *[-+*/]?=[^=]|(?:import|return) |(?:if|for) .*:$)'
_NO_VALUE = r"(?:[-+*/%=<>,([]|\":|\b(?:and|or|not|in|if|elif|while))()(?=\s*(?:[,)\]}:]|for\b|$)| +[<>=!])"
_TARGET = rf'(?:^{_NO_KEYWORD}|=) *((?=[\w"([])[^=]*?[\w")\]]) *[-+*/]?(?==[^=])'

# A pattern, what to try in place of its group (KEYWORD: each one like it), the kind, and the words for when that works.
EDITS = [
    (r";?$", ":", "missing colon", "this line needs a colon `:` at its end."),
    (r"(?:\+\+|--)(?![\w (])", "", "increment", "Python has no `++` or `--`. Write `+= 1` or `-= 1`."),
    (r"[-+*/%<>=!]( +)=|\*( +)\*|/( +)/", "", "split operator", "remove the space between {before} and {after}."),
    *((old, f" {new} ", "wrong operator", "Python writes {new}, not {old}.") for old, new in _FOREIGN.items()),
    (r"^else(?=.+:$)", "elif", "else with a condition", "`else` takes no condition. Use `elif`, or remove the test."),
    (r"^(int|float|double|str|String|var) \w+ *=|\b(then|do|each)\b", "", "extra word", "{old} is not needed here."),
    (r"^(?!print|elif|if)(?=\w+ *\([\w, ]*\) *:$)", "def ", "missing def", "to define {after}, put `def` before it."),
    (r"^(?!return)\w+(?= *=[^=])|\blambda\b", "x", "not a name", "{old} cannot be used as a name. Choose another."),
    (rf'^{_NO_KEYWORD}\w+|(?<=[^"] ){_NO_KEYWORD}\w+(?= [^"])', "KEYWORD", "misspelling", "write {new}, not {old}."),
    (r"^for\b(?!.*\bin\b).*", "x", "for without in", "write `for item in items:`, or `while` to test a condition."),
    (rf"^(?:def +)?{_NO_KEYWORD}[\w.]+( +)\w+ *(?:=|\(.*:$)", "_", "space in a name", "a name cannot hold a space."),
    (r"^(?:function\b|def\b(?! +\w+ *\()).*", "x", "def line", "a function starts like this: `def my_name(a, b):`."),
    (r'^(?:if|el|for|wh|def).*?( )(?:print|return)|"( +).*\}$', ":", "missing colon", "put a `:` after {before}."),
    (_SECOND_STATEMENT, "\n", "two statements", "two statements share this line. Start a new line at {after}."),
    (r"^(?:import|from)\b.*", "x", "import line", "write `import a`, `import a as b` or `from a import b`."),
    (r'\b(?:input|int|float|len|range|format)\b( *)[\w"]', "+", "bare call", "{before} needs `(...)` to be called."),
    (r'(?:\bend|\bsep|^\w+(?= *\[\]$))( *)["[]', "=", "missing =", "an `=` is missing after {before}."),
    (_BARE_TEXT, '""', "missing quotes", "Python reads {old} as code. Text needs quotes, and values need commas."),
    (rf"^(?://.*|{_NO_KEYWORD}\w+,?(?: +\w+){{2}}[\w ,.!?]*$)", "", "not code", "this is not code. Notes need a `#`."),
    (r"\b\d+[^\W\d]\w*", "x", "digit first", "{old} is not a name: it starts with a digit. To multiply, use `*`."),
    (_GAP, "*", "side by side", "{before} and {after} stand side by side with no operator or comma between them."),
    (rf'{_GAP}|(?<=[\w)\]}}"])\s+(?!print)(?=[\w"{{])', ",", "missing comma", "a comma is missing after {before}."),
    (r'[\w)\]"]( for [\w, ]+ in )', "+", "bare for", "`... for ... in ...` needs brackets of its own around it."),
    (r"^def \w+ *\((.+)\)|^for (.+?) in\b", "x", "not a name", "only plain names and commas fit where {old} is."),
    (_NO_VALUE, " x ", "missing value", "a value is missing after {before}."),
    (_TARGET, "x", "not a name", "`=` stores a value in the name on its left, and {old} is not a name."),
    (r"=(?=[^=()[\]]*[]}])|=(?=.*\}$)", ":", "misplaced =", "`=` stores a value, so it cannot be in these brackets."),
    (r"(?<![=<>!])=(?!=)", "==", "misplaced =", "`=` stores a value, and cannot stand here. To compare, write `==`."),
    (r"^(?:if|elif|while)\b.*?(,)", " and ", "comma in a condition", "join conditions with `and` or `or`, not `,`."),
    (
        rf"^{_NO_KEYWORD}.*(:)$",
        "",
        "extra colon",
        "only a line that starts with a word like `if` or `def` ends in `:`.",
    ),
    (r'(?!:$|^@)[^\w\s",()[\]{}]', " ", "stray sign", "the {old} between {before} and {after} does not belong there."),
]
