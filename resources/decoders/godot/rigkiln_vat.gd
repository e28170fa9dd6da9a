extends Node3D
## Plays a bake that Rigkiln wrote with the godot preset. See README-godot.md.

const SHADER: Shader = preload("rigkiln_vat.gdshader")
const MODES: Array[String] = ["vertex", "bone", "bone-weighted"]

@export_file("*_vat.json") var manifest_path: String
## Empty for the first clip.
@export var clip_name: String
@export var speed: float = 1.0

var time: float = 0.0

var _manifest: Dictionary
var _meshes: Array[Node] = []
var _materials: Array[ShaderMaterial] = []


func _ready() -> void:
	_manifest = JSON.parse_string(FileAccess.get_file_as_string(manifest_path))
	if _manifest.get("version") != 1 or _manifest.get("preset") != "godot":
		push_error("%s is not a version 1 bake with the godot preset" % manifest_path)
		return
	var model: Node = _load(_manifest["mesh"]).instantiate()
	add_child(model)
	_meshes = model.find_children("*", "MeshInstance3D", true, false)
	for mesh: MeshInstance3D in _meshes:
		_materials.append(_material_like(mesh.get_active_material(0)))
		mesh.material_override = _materials.back()
	play(clip_name if clip_name != "" else _manifest["clips"][0]["name"])


func _process(delta: float) -> void:
	time += delta * speed
	_set_all({"vat_time": time})


func play(wanted: String) -> void:
	var found: Array = _manifest["clips"].filter(func(each: Dictionary) -> bool: return each["name"] == wanted)
	if found.is_empty():
		push_error('the bake has no clip "%s"' % wanted)
		return
	var clip: Dictionary = found[0]
	var page: Dictionary = _manifest["pages"][int(clip["page"])]
	var lookups: Dictionary = _manifest.get("lookups", _manifest)
	time = 0.0
	_set_all({
		"vat_positions": _load(page.get("position", page.get("translation"))),
		"vat_normals": _load(page.get("normal", page.get("rotation"))),
		"vat_extra": _load(page.get("tangent", _manifest.get("weights"))),
		"vat_min": _vector(_manifest["range"]["min"]),
		"vat_max": _vector(_manifest["range"]["max"]),
		"vat_lookup_size": Vector2(lookups["width"], lookups["rowsPerFrame"]),
		"vat_mode": MODES.find(_manifest["mode"]),
		"vat_streams": 1 + int(page.has("normal")) + int(page.has("tangent")),
		"vat_normal_row": int(page["normalRow"]),
		"vat_first_frame": int(clip["frameInPage"]),
		"vat_frame_count": int(clip["frameCount"]),
		"vat_bone_count": _manifest["boneCount"],
		"vat_duration": clip["duration"],
		"vat_loops": clip["loop"],
	})
	# Culling must go by the clip's bounds, not by the mesh at rest.
	var least := _vector(clip["bounds"]["min"])
	for mesh: MeshInstance3D in _meshes:
		mesh.custom_aabb = AABB(least, _vector(clip["bounds"]["max"]) - least)


func _material_like(source: Material) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = SHADER
	if source is BaseMaterial3D:
		material.set_shader_parameter("albedo", source.albedo_color)
		material.set_shader_parameter("albedo_map", source.albedo_texture)
		material.set_shader_parameter("normal_map", source.normal_texture)
		material.set_shader_parameter("has_normal_map", source.normal_enabled)
		material.set_shader_parameter("roughness", source.roughness)
		material.set_shader_parameter("metallic", source.metallic)
	return material


func _set_all(values: Dictionary) -> void:
	for material in _materials:
		for key: String in values:
			material.set_shader_parameter(key, values[key])


func _load(entry: Variant) -> Resource:
	return null if entry == null else load(manifest_path.get_base_dir().path_join(entry["file"]))


func _vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])
