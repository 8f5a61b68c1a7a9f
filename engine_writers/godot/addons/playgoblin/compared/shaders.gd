extends RefCounted
## Tells shaders apart by their code, whatever their comments, spacing and names.

const TYPES: String = r"(?:void|bool|u?int|float|[biu]?vec[234]|mat[234]|[iu]?sampler\w+)"

var _comment: RegEx = RegEx.create_from_string(r"(?s)//[^\n]*|/\*.*?\*/")
var _uniform: RegEx = RegEx.create_from_string(r"\buniform\s+(?:\w+p\s+)?\w+\s+(\w+)[^;]*;")
var _declared: RegEx = RegEx.create_from_string(
	r"\b%s\s+(?!(?:vertex|fragment|light)\b)(\w+)" % TYPES
)
var _token: RegEx = RegEx.create_from_string(r"\.?\w+|\S")
## By the hash of the code: its digest and its uniforms.
var _known: Dictionary[int, Array] = {}


func digest_of(shader: Shader) -> String:
	return _read(shader)[0]


## In the order of their first use. One that is never used is left out.
func uniforms_of(shader: Shader) -> Array:
	return _read(shader)[1] if shader else []


func _read(shader: Shader) -> Array:
	var code: String = shader.get_code()
	var key: int = code.hash()
	if not _known.has(key):
		_known[key] = _digest(_comment.sub(code, " ", true))
	return _known[key]


func _digest(code: String) -> Array:
	var declared: Dictionary[String, bool] = {}
	for found: RegExMatch in _declared.search_all(code):
		declared[found.get_string(1)] = true
	var declarations: Dictionary[String, String] = {}
	for found: RegExMatch in _uniform.search_all(code):
		declarations[found.get_string(1)] = found.get_string()
	var numbers: Dictionary[String, int] = {}
	var tokens: Array = _tokens(_uniform.sub(code, "", true), declared, numbers)
	var uniforms: Array = []
	for name: String in numbers.keys():
		if declarations.has(name):
			uniforms.append(StringName(name))
			tokens += _tokens(declarations[name], declared, numbers)
	return ["%08x" % tokens.hash(), uniforms]


## Each name that the shader declares becomes a number, in the order in which they are met.
func _tokens(code: String, declared: Dictionary, numbers: Dictionary) -> Array:
	var tokens: Array = []
	for found: RegExMatch in _token.search_all(code):
		var token: String = found.get_string()
		tokens.append(numbers.get_or_add(token, numbers.size()) if declared.has(token) else token)
	return tokens
