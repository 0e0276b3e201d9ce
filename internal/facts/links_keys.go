package facts

// The index finds a file by the names that it binds. These keys are names that
// no code can have, under which a file tells what else it contributes to.

// PackageKey marks a file of the package with this dotted name.
func PackageKey(name string) string { return "package " + name }

// BelowPackageKey marks a file of any package whose name starts with prefix and a dot.
func BelowPackageKey(prefix string) string { return "package " + prefix + ".*" }

// BuiltKey marks a file that builds names from a pattern, such as "get*" or "*_init".
// A "?" in place of the "*" stands for one whole word of the code.
func BuiltKey(pattern string) string { return "built " + pattern }

// ExtensionKey marks each extension scope whose subject is written as name.
func ExtensionKey(name string) string { return "extension " + name }

// FieldSpace holds fields where they must not meet the names in a path, as in
// Rust. It can share its bit with macros, which are never members of a type.
const FieldSpace = MacroSpace

// OperatorType is the built-in type whose methods stand for those operators of
// a language that have no Op. The graph's rules for the language give their results.
const OperatorType = "operator"

// KeyedMember names the member whose key is the value of a constant, as in "[KEY]: 1".
func KeyedMember(constant string) string { return "[" + constant + "]" }
