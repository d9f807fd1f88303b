"""The exceptions that beginners meet, in plain words."""

# The first pattern found in "Kind: message" gives its words, with the pattern's groups filled in.
EXPLANATIONS = {
    r"source code (?:string )?cannot contain null bytes": "The file is not in UTF-8. Save it as UTF-8.",
    r"BdbQuit": "Your code starts the debugger. Remove that line.",
    r"SystemExit": "Your code calls exit, which ends the program before the check is done.",
    r"NeverSet: (.*)": "A name is missing: {0}.",
    r"AssertionError": "An assert in your own code does not hold.",
    r"RecursionError": "A function keeps calling itself, and never reaches a case that stops.",
    r"NotImplementedError":
        "This line raises NotImplementedError: it stands in for code that is still to be written.",
    r"ZeroDivisionError": "This line divides by zero.",
    r"math domain error|ValueError: expected a (?:nonnegative|positive) input":
        "A function of `math` is given a number that it is not defined for, as with the root or log of a negative one.",
    r"argument of type '(\w+)' is not (?:a container or )?iterable":
        "`in` looks through a list or the like, and here it is given a single {0}.",
    r"OverflowError": "A number here overflows: it is too large for Python's floats.",
    r"(?:UnboundLocalError: |free variable).*?'(\w+)'": "`{0}` has no value here: no line that sets it has run.",
    r"ModuleNotFoundError: No module named '([\w.]+)'": "There is no module `{0}`. Check its spelling.",
    r"FileNotFoundError: (.*)": "A file is not there. A check has only your files and the lesson's.",
    r"shapes (\(.*?\)) and (\(.*?\)) not aligned":
        "The shapes {0} and {1} do not fit in a dot product: the last size of the first must equal the first of the "
        "second.",
    r"matmul: Input operand \d has a mismatch.*size (\d+) is different from (\d+)":
        "The shapes do not fit in this matrix product: the left side has {1} column(s), the right {0} row(s).",
    r"matmul: Input operand \d does not have enough dim":
        "`@` needs an array on each side, and one is a single number.",
    r"could not be broadcast together with shapes (\S+) (\S+)":
        "The shapes {0} and {1} do not match, so they cannot be combined entry by entry.",
    r"non-broadcastable output operand with shape (\S+) .* shape (\S+)":
        "A result of shape {1} does not fit in an array of shape {0}.",
    r"could not broadcast input array from shape (\S+) into shape (\S+)":
        "A result of shape {0} does not fit in a place of shape {1}.",
    r"cannot reshape array of size (\d+) into shape (.*)": "{0} numbers cannot fill the shape {1}.",
    r"inhomogeneous shape": "The rows of this array do not all have the same length or shape.",
    r"setting an array element with a sequence": "A whole list or array is put where a single number fits.",
    r"axis (-?\d+) is out of bounds for array of dimension (\d+)":
        "There is no axis {0} in an array with {1} dimension(s). Axes count from 0.",
    r"too many indices for array: array is (\d+)-dim.* but (\d+) were":
        "This array has {0} dimension(s), but it is given {1} indices.",
    r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)":
        "Index {0} is past the end: axis {1} has length {2}, and indices start at 0.",
    r"IndexError: pop ": "`pop` is asked for an item that the list does not have.",
    r"(list\.remove|\.index)\(x\): x not in|ValueError: .* is not in list":
        "This line looks for an item that is not, or is no longer, in the list.",
    r"'(tuple|str)' object does not support item assignment":
        "This line assigns to one part of a {0}, but a {0} can only be replaced whole, never changed.",
    r"'(\S+)' not supported between instances of '(int|float|str|list|tuple)' and '(int|float|str|list|tuple)'":
        "`{0}` is given two different kinds of thing to compare: a {1} on its left and a {2} on its right.",
    r"'type' object is not (?:iterable|subscriptable)|type '\w+' is not subscriptable|type 'type'":
        "A name of Python's own, such as `list`, is used as if it were one of your variables.",
    r"IndexError: (\w+) (?:assignment )?index out of range":
        "An index here is past the end of the {0}. Indices go from 0 to its length minus 1.",
    r"invalid index to scalar|'(?:numpy\.)?(?:int|float)\d*' object is not subscriptable":
        "A single number is indexed with [ ] as if it were a list.",
    r"list indices must be integers or slices, not tuple":
        "A list cannot be indexed like [row, column]. Only a numpy array can.",
    r"indices must be integers.*not (?:numpy\.)?(\w+)":
        "An index must be a whole number, and this one is a {0}. Is it an item rather than its position?",
    r"only integers, slices": "An array's index must be a whole number, and this one is not.",
    r"truth value of an array":
        "A whole array is used where one True or False is needed, as `if`, max() and min() do. Use numpy's entry-by-"
        "entry functions.",
    r"only (?:size-1|length-1|0-dimensional) arrays can be converted":
        "A function for single numbers, such as math.exp or float, is given a whole array. numpy's functions, such as"
        " np.exp, take arrays.",
    r"(?:must be (?:a )?real number|argument must be .*number), not '?(list|tuple)":
        "A function for single numbers is given a whole {0}.",
    r"Cannot cast ufunc .* from dtype\('float\d+'\) to dtype\('int":
        "This array holds integers, so decimals cannot be stored in it. Make it an array of floats.",
    r"Cannot interpret '.*' as a data type|Field elements must be|array\(\) takes from":
        "numpy needs one argument here: put the rows or sizes together in one pair of brackets.",
    r"can't multiply sequence by non-int of type '(?:numpy\.)?(\w+)'":
        "A list cannot be multiplied by a {0}: lists do no arithmetic entry by entry. Use a loop, or numpy arrays.",
    r"can only concatenate (list|tuple) \(not":
        "`+` joins a {0} only to another {0}, and the two sides here are of different kinds.",
    r"can only concatenate str|operand type\(s\) for \+=?: '\w+' and 'str'":
        "Text and a number cannot be joined with `+`. Use a comma in print(), or str().",
    r"NoneType": "A value on this line is None: it was never set, or it comes from a function that returns nothing.",
    r"operand type\(s\) for \^|ufunc 'bitwise_xor'": "`^` is not a power in Python. Use `**`.",
    r"operand type\(s\) for (\S+?):? .*'(?:list|tuple)'|bad operand type for unary (-): 'list'":
        "`{0}` is given a whole list or tuple, and lists do no arithmetic entry by entry.",
    r"(?:operand type|not supported between).*'(?:function|method|builtin_function_or_method)'":
        "A function is used as if it were a number. Call it, with its arguments in ().",
    r"'(?:function|method|builtin_function_or_method)' object is not subscriptable":
        "A function is called with ( ), not [ ].",
    r"(?:operand type|not supported between|ufunc does not support argument \d of type"
    r"|real number, not).*?\b([A-Z]\w*)":
        "This line does arithmetic with a `{0}` object, which is not a number.",
    r"'([A-Z]\w*)' object is not (?:iterable|subscriptable)|object of type '([A-Z]\w*)' has no len":
        "This line treats a `{0}` object as a list, which it is not.",
    r"'(?:numpy\.)?(?:int|float)\d*' object is not iterable"
    r"|object of type '(?:numpy\.)?(?:int|float)\d*' has no len":
        "A single number is used here as if it were a list of items.",
    r"operand type\(s\) for (\S+?):? .*'(zip|range|map|generator|enumerate)'":
        "`{0}` is applied to the {1} itself, and not to a result. Check where the brackets close.",
    r"cannot unpack non-iterable (?:numpy\.)?(\w+)":
        "One {0} is unpacked into several names. To loop over a dict's keys and values together, use .items().",
    r"(too many|not enough) values to unpack": "There are {0} values for the names on the left.",
    r"'(?:numpy\.)?(\w+)' object is not callable":
        "Round brackets after a value of type {0} call it, but it is not a function.",
    r"'(?:numpy\.)?(\w+)' object cannot be interpreted as an integer":
        "A whole number is needed here, but this line hands over a {0}.",
    r"^TypeError: ([A-Z]\w*)\(\) takes no arguments$":
        "The class `{0}` has no `__init__`. It is spelt so, with two underscores on each side, inside the class.",
    r"([\w.]+)\(\) (takes .* given\)?|missing \d+ required .*)": "The call does not fit the function: `{0}` {1}.",
    r"KeyError: (.*)": "The key {0} is not in the dict.",
}  # fmt: skip
