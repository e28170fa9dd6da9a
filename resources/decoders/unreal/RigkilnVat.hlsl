// The body of a material's Custom node, which plays a bake that Rigkiln wrote with the unreal preset.
// rigkiln_import.py makes the node; see README-unreal.md.
//
// In: Positions, Normals, Extra (textures); Lookup, Seconds, Place, Facing; Least, Most;
//     Layout (the lookups' width and rows, the normals' first row, the number of bones);
//     Kind (the mode: 0 vertices, 1 rigid bones, 2 weighted bones; the number of streams);
//     Clip (its first frame in the page, its frames, its seconds, 1 if it loops).
// Out: the offset, and NewFacing, both in local space.
#define VAT_TURN(q, v) ((v) + 2 * cross((q).xyz, cross((q).xyz, (v)) + (q).w * (v)))

float laps = Seconds / max(Clip.z, 1e-6);
float at = (Clip.w > 0 ? frac(laps) : saturate(laps)) * (Clip.y - 1);
float before = min(floor(at), Clip.y - 2);
float share = at - before;
int frame = int(Clip.x + before);
int3 own = int3(Lookup * Layout.xy, 0);
int3 next = int3(0, Layout.y, 0);
float3 offset = 0;
NewFacing = Facing;

if (Kind.x == 0) {
    int3 a = own + frame * next;
    int3 n = a + int3(0, Layout.z, 0);
    offset = lerp(Least.xyz, Most.xyz, lerp(Positions.Load(a).xyz, Positions.Load(a + next).xyz, share));
    if (Kind.y > 1) {
        NewFacing = lerp(Normals.Load(n).xyz, Normals.Load(n + next).xyz, share) * 2 - 1;
    }
} else {
    float4 bones = floor(Lookup.x * Layout.w + 0.5);
    float4 weights = float4(1, 0, 0, 0);
    if (Kind.x == 2) {
        bones = Extra.Load(own);
        weights = Extra.Load(own + next);
    }
    offset = -Place;
    NewFacing = 0;
    [unroll] for (int k = 0; k < 4; ++k) {
        if (weights[k] > 0) {
            int3 b = int3(bones[k], frame, 0);
            float4 moved = lerp(Positions.Load(b), Positions.Load(b + int3(0, 1, 0)), share);
            float4 first = Normals.Load(b);
            float4 second = Normals.Load(b + int3(0, 1, 0));
            float4 q = normalize(lerp(first, dot(first, second) < 0 ? -second : second, share));
            offset += weights[k] * (VAT_TURN(q, Place) * moved.w + moved.xyz);
            NewFacing += weights[k] * VAT_TURN(q, Facing);
        }
    }
}
#undef VAT_TURN
NewFacing = normalize(NewFacing);
return offset;
