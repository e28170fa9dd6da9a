// Plays a bake that Rigkiln wrote with the unity preset. See README-unity.md. RigkilnVatBake.cs sets these values.
#ifndef RIGKILN_VAT_INCLUDED
#define RIGKILN_VAT_INCLUDED

Texture2D<float4> _VatFirst0;
Texture2D<float4> _VatSecond0;
Texture2D<float4> _VatThird0;
Texture2D<float4> _VatFirst1;
Texture2D<float4> _VatSecond1;
Texture2D<float4> _VatThird1;
float4 _VatLayout;
float4 _VatStreams; // Its w is the mode.
float4 _VatMin;
float4 _VatMax;
float _VatLookupSet;

// The scripts set these in every frame, so their clock's 0 is now.
UNITY_INSTANCING_BUFFER_START(RigkilnVatInstance)
UNITY_DEFINE_INSTANCED_PROP(float4, _VatNow)
UNITY_DEFINE_INSTANCED_PROP(float4, _VatBefore)
UNITY_DEFINE_INSTANCED_PROP(float4, _VatFade) // Its z is the seconds since the last frame.
UNITY_DEFINE_INSTANCED_PROP(float4, _VatTint)
UNITY_INSTANCING_BUFFER_END(RigkilnVatInstance)
#define VAT_OWN(name) UNITY_ACCESS_INSTANCED_PROP(RigkilnVatInstance, name)

#define VAT_MODE int(_VatStreams.w)
#define vatLayout _VatLayout
#define vatStreams _VatStreams
#define vatMin _VatMin
#define vatMax _VatMax

// Unity holds a texture bottom up.
float4 VatFetch(Texture2D<float4> map, int2 at) {
    uint width, height;
    map.GetDimensions(width, height);
    return map.Load(int3(at.x, int(height) - 1 - at.y, 0));
}

float4 vatTexel(int page, int stream, int2 at) {
    float4 texel;
    [branch] if (page == 0) {
        texel = stream == 0 ? VatFetch(_VatFirst0, at) : (stream == 1 ? VatFetch(_VatSecond0, at) : VatFetch(_VatThird0, at));
    } else {
        texel = stream == 0 ? VatFetch(_VatFirst1, at) : (stream == 1 ? VatFetch(_VatSecond1, at) : VatFetch(_VatThird1, at));
    }
    return texel;
}

//@ play.glsl

float2 VatLookup(float2 uv1, float2 uv2, float2 uv3) {
    return _VatLookupSet == 1 ? uv1 : (_VatLookupSet == 2 ? uv2 : uv3);
}

// `lookup` is the UV set of the lookups, which the importer has turned upside down. `seconds` count from now.
// It returns a cache's colour, or else white.
float3 VatPlay(float2 lookup, float seconds, inout float3 place, inout float3 facing, inout float3 along) {
    // A compact bake is in the axes of the mesh's file, whose x the importer has reversed.
    float3 mirror = float3(VAT_MODE == 3 ? -1 : 1, 1, 1);
    place *= mirror;
    facing *= mirror;
    along *= mirror;
    float3x3 view = mul((float3x3)UNITY_MATRIX_V, (float3x3)UNITY_MATRIX_M);
    float3 colour;
    vatPlayInView(VAT_OWN(_VatNow), VAT_OWN(_VatBefore), VAT_OWN(_VatFade).xy, seconds, float2(lookup.x, 1 - lookup.y),
                  view[0] * mirror, view[1] * mirror, place, facing, along, colour);
    place *= mirror;
    facing *= mirror;
    along *= mirror;
    return colour;
}

// Returns where a vertex was in the last frame.
float3 VatPrevious(float2 lookup, float3 place) {
    float3 facing = float3(0, 1, 0);
    float3 along = float3(1, 0, 0);
    VatPlay(lookup, -VAT_OWN(_VatFade).z, place, facing, along);
    return place;
}

// The rest are for Custom Function nodes of Shader Graph, which leave out the "_float".
void RigkilnVat_float(float2 uv1, float seconds, float3 position, float3 normal, float3 tangent,
                      out float3 newPosition, out float3 newNormal, out float3 newTangent) {
    VatPlay(uv1, seconds, position, normal, tangent);
    newPosition = position;
    newNormal = normal;
    newTangent = tangent;
}

void RigkilnVatVelocity_float(float2 lookup, float3 position, float3 newPosition, out float3 velocity) {
    velocity = newPosition - VatPrevious(lookup, position);
}

void RigkilnVatColour_float(float2 lookup, out float3 colour) {
    float3 place = 0, facing = 0, along = 0;
    colour = VatPlay(lookup, 0, place, facing, along);
}

void RigkilnVatTint_float(out float4 tint) {
    tint = VAT_OWN(_VatTint);
}

#endif
