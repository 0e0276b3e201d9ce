<?php
// Prints the functions and types in what PHP's own lexer makes of each file. PHP has no parser that a script can call.
const MODIFIERS = [T_ABSTRACT, T_FINAL, T_PUBLIC, T_PROTECTED, T_PRIVATE, T_STATIC, T_READONLY];
const TYPES = [T_STRING, T_ARRAY, T_CALLABLE, T_NAME_QUALIFIED, T_NAME_FULLY_QUALIFIED, '?', '|', '&'];
const OPENERS = [T_FUNCTION, T_CLASS, T_INTERFACE, T_TRAIT, T_ENUM, T_CONST];

while ($path = trim((string) fgets(STDIN))) {
    $tokens = array_values(array_filter(PhpToken::tokenize(file_get_contents($path), TOKEN_PARSE), fn ($t) => !$t->isIgnorable()));
    foreach ($tokens as $i => $token) {
        for ($first = $i; $token->is(T_VARIABLE) && $tokens[$first - 1]->is(TYPES); $first--);
        $property = $token->is(T_VARIABLE) && $tokens[$first - 1]->is(MODIFIERS);
        $named = $i + 1 + (int) ($token->is(T_FUNCTION) && $tokens[$i + 1]->is('&'));
        if (!$property && !($token->is(OPENERS) && $tokens[$named]->is(T_STRING))) {
            continue;
        }
        for (; $first > 0 && $tokens[$first - 1]->is(MODIFIERS); $first--);
        for ($last = $i, $depth = 0; $last < count($tokens) - 1; $last++) {
            $depth += $tokens[$last]->is([ord('{'), T_CURLY_OPEN, T_DOLLAR_OPEN_CURLY_BRACES]) - $tokens[$last]->is(ord('}'));
            if ($depth <= 0 && $tokens[$last]->is([ord(';'), ord('}')])) {
                break;
            }
        }
        $name = $property ? substr($token->text, 1) : $tokens[$named]->text;
        echo implode("\t", [$path, $name, $tokens[$first]->line, $tokens[$last]->line, $token->is(T_FUNCTION) ? 'f' : '-']), "\n";
    }
}
