@tool
extends RefCounted
## The files of a bake that Rigkiln wrote with the godot preset, and the materials that play them.

const SHADER: Shader = preload("rigkiln_vat.gdshader")
const FrameStamp := preload("rigkiln_vat_frame_stamp.gd")
const MODES: Array[String] = ["vertex", "bone", "bone-weighted", "compact"]
## Where Godot puts a mesh's UV sets.
const UV_SETS: Array[String] = ["UV", "UV2", "CUSTOM0.xy", "CUSTOM0.zw"]

static var _shaders := {}

var manifest: Dictionary
## The manifest's clips by name, each with its `tracks` and with its `box`.
var clips := {}
## The meshes of each level of detail, the finest first.
var levels: Array[Array] = []

var _folder: String
var _errors: Array[float] = []
var _sources := {} # The imported materials of the finest level, by name.


## Returns null, with an error in the log, if the file is not such a bake.
static func open(file: JSON) -> RefCounted:
	if file == null or not file.data is Dictionary or file.data.get("version", 0) > 3 or file.data.get("preset") != "godot":
		push_error("set the manifest to the NAME_vat.json of a bake of version 1 to 3 with the godot preset")
		return null
	return new(file)


func _init(file: JSON) -> void:
	manifest = file.data
	_folder = file.resource_path.get_base_dir()
	var tracks: JSON = _load(manifest.get("tracks"))
	for index: int in manifest.clips.size():
		var clip: Dictionary = manifest.clips[index].duplicate()
		clip.tracks = tracks.data.clips[index] if tracks else {"root": [], "sockets": []}
		clip.box = AABB(vector(clip.bounds.min), vector(clip.bounds.max) - vector(clip.bounds.min))
		clips[clip.name] = clip
	for entry: Dictionary in [manifest.mesh] + manifest.lods:
		var model: Node = _load(entry).instantiate()
		levels.append(model.find_children("*", "MeshInstance3D", true, false).map(func(node: Node) -> Mesh: return node.mesh))
		_errors.append(entry.get("error", 0.0))
		model.free()


static func vector(values: Array, index := 0) -> Vector3:
	return Vector3(values[3 * index], values[3 * index + 1], values[3 * index + 2])


## The clip of this name, or the first for an empty name. Returns null, with an error in the log, if there is none.
func clip_named(wanted: String) -> Variant:
	if wanted != "" and not clips.has(wanted):
		push_error('the bake has no clip "%s"; it has %s' % [wanted, ", ".join(clips.keys())])
	return clips.get(wanted if wanted != "" else manifest.clips[0].name)


## The coarsest level that lies within `pixels` of the full mesh, for an instance of `clip` that stands at `place`.
func level_at(place: Transform3D, clip: Dictionary, camera: Camera3D, pixels: float) -> int:
	var scale := place.basis.get_scale().abs()
	var size := scale[scale.max_axis_index()]
	var distance := 1.0
	if camera.projection != Camera3D.PROJECTION_ORTHOGONAL:
		distance = camera.global_position.distance_to(place * clip.box.get_center()) - size * clip.box.size.length() / 2
	var pixels_per_unit := size * camera.get_camera_projection().y.y * camera.get_viewport().get_visible_rect().size.y / 2
	var level := _errors.size() - 1
	while level > 0 and _errors[level] * pixels_per_unit > pixels * distance:
		level -= 1
	return level


## Makes a material that looks as the imported `source` does, and plays the bake for `user`.
func material_like(source: BaseMaterial3D, user: Node, defines := PackedStringArray()) -> ShaderMaterial:
	source = _sources.get_or_add(source.resource_name, source)
	var has_motion_vectors := RenderingServer.get_current_rendering_method() == "forward_plus" and not Engine.is_editor_hint()
	var material := ShaderMaterial.new()
	material.resource_name = source.resource_name
	material.shader = _shader_for(source, defines + PackedStringArray(["VAT_MOTION_VECTORS"] if has_motion_vectors else []))
	var lookups: Dictionary = manifest.get("lookups", manifest)
	var extras: Dictionary = source.get_meta(&"extras", {})
	var values := {
		"vatLayout": Vector4(lookups.width, lookups.rowsPerFrame, manifest.boneCount, round(log(manifest.width) / log(2.0))),
		"vatMin": vector(manifest.range.min),
		"vatMax": vector(manifest.range.max),
		"vat_mode": MODES.find(manifest.mode),
		"vat_frame_stamp": FrameStamp.texture_for(user) if has_motion_vectors else null,
		"albedo": source.albedo_color,
		"albedo_map": source.albedo_texture,
		"roughness": source.roughness,
		"metallic": source.metallic,
		"metallic_roughness_map": source.roughness_texture,
		"emission": source.emission if source.emission_enabled else Color.BLACK,
		"emission_map": source.emission_texture,
		"emission_energy": source.emission_energy_multiplier,
		"emission_on_uv2": extras.get("emissiveOnSecondUvs", false),
		"normal_map": source.normal_texture,
		"normal_scale": source.normal_scale,
		"occlusion_map": source.ao_texture,
		"occlusion_on_uv2": extras.get("occlusionOnSecondUvs", false),
		"alpha_cutoff": source.alpha_scissor_threshold,
	}
	if source.emission_texture and source.emission_operator == BaseMaterial3D.EMISSION_OP_ADD:
		values.emission = Color.WHITE # That is how older versions of Godot import a map of emission.
	for key: String in values:
		material.set_shader_parameter(key, values[key])
	return material


## Gives a material the textures of the clip that is playing, and of the one that is fading out.
func bind_pages(material: ShaderMaterial, now: Dictionary, before: Dictionary) -> void:
	var pages: Array[Dictionary] = [manifest.pages[int(now.page)], manifest.pages[int(before.page)]]
	for slot in 2:
		var page := pages[slot]
		material.set_shader_parameter("vat_first_%d" % slot, _load(page.get("data", page.get("position", page.get("translation")))))
		material.set_shader_parameter("vat_second_%d" % slot, _load(page.get("normal", page.get("rotation"))))
		material.set_shader_parameter("vat_third_%d" % slot, _load(page.get("tangent", manifest.get("weights"))))
	var streams := 1 + int(pages[0].has("normal")) + int(pages[0].has("tangent"))
	material.set_shader_parameter("vatStreams", Vector4(streams, pages[0].normalRow, pages[1].normalRow, 0))


func _shader_for(source: BaseMaterial3D, defines: PackedStringArray) -> Shader:
	var is_nearest := source.texture_filter in [BaseMaterial3D.TEXTURE_FILTER_NEAREST, BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS]
	var features := {
		"VAT_MODE %d" % MODES.find(manifest.mode): true,
		"VAT_LOOKUP " + UV_SETS[int(manifest.mesh.get("lookupSet", 1))]: true,
		"VAT_SAMPLING filter_%s_mipmap, repeat_%s" % ["nearest" if is_nearest else "linear", "enable" if source.texture_repeat else "disable"]: true,
		"VAT_ONE_PAGE": manifest.pages.size() == 1,
		"VAT_TWO_SIDES": source.cull_mode == BaseMaterial3D.CULL_DISABLED,
		"VAT_NORMAL_MAP": source.normal_enabled,
		"VAT_UNLIT": source.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED,
		"VAT_CUT_OUT": source.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR,
		"VAT_BLENDED": source.transparency in [BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS],
	}
	var header := ""
	for define: String in Array(defines) + features.keys().filter(func(key: String) -> bool: return features[key]):
		header += "#define %s\n" % define
	if not _shaders.has(header):
		# The copy has no path, so it cannot find an include beside it.
		var include := SHADER.resource_path.get_base_dir().path_join("rigkiln_vat.gdshaderinc")
		_shaders[header] = Shader.new()
		_shaders[header].code = header + SHADER.code.replace('"rigkiln_vat.gdshaderinc"', '"%s"' % include)
	return _shaders[header]


func _load(entry: Variant) -> Resource:
	return null if entry == null else load(_folder.path_join(entry.file))
