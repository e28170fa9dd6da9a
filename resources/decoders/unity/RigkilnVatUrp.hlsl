// The passes of RigkilnVat.shader for the Universal Render Pipeline.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "RigkilnVat.hlsl"
#include "RigkilnVatSurface.hlsl"

struct Attributes {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float4 colour : COLOR;
    float2 uv0 : TEXCOORD0;
    float2 uv1 : TEXCOORD1;
    float2 uv2 : TEXCOORD2;
    float2 uv3 : TEXCOORD3;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float4 uvs : TEXCOORD0;
    float4 tint : TEXCOORD1;
    float3 positionWS : TEXCOORD2;
    float3 normalWS : TEXCOORD3;
    float4 tangentWS : TEXCOORD4;
#ifdef VAT_MOTION_PASS
    float4 nowCS : TEXCOORD5;
    float4 beforeCS : TEXCOORD6;
#endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
    UNITY_VERTEX_OUTPUT_STEREO
};

float3 _LightDirection;
float3 _LightPosition;

Varyings VatVertex(Attributes input) {
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_TRANSFER_INSTANCE_ID(input, output);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    float2 lookup = VatLookup(input.uv1, input.uv2, input.uv3);
    float3 place = input.position;
    input.colour.rgb *= VatPlay(lookup, 0, place, input.normal, input.tangent.xyz);
    output.uvs = float4(input.uv0, input.uv1);
    output.tint = input.colour * VAT_OWN(_VatTint);
    output.positionWS = TransformObjectToWorld(place);
    output.normalWS = TransformObjectToWorldNormal(input.normal);
    output.tangentWS = float4(TransformObjectToWorldDir(input.tangent.xyz), input.tangent.w * GetOddNegativeScale());
    output.positionCS = TransformWorldToHClip(output.positionWS);
#ifdef VAT_MOTION_PASS
    output.nowCS = mul(_NonJitteredViewProjMatrix, float4(output.positionWS, 1));
    output.beforeCS = mul(_PrevViewProjMatrix, mul(UNITY_PREV_MATRIX_M, float4(VatPrevious(lookup, input.position), 1)));
#endif
    return output;
}

Varyings VatShadowVertex(Attributes input) {
    Varyings output = VatVertex(input);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 toLight = normalize(_LightPosition - output.positionWS);
#else
    float3 toLight = _LightDirection;
#endif
    output.positionCS = TransformWorldToHClip(ApplyShadowBias(output.positionWS, output.normalWS, toLight));
#if UNITY_REVERSED_Z
    output.positionCS.z = min(output.positionCS.z, output.positionCS.w * UNITY_NEAR_CLIP_VALUE);
#else
    output.positionCS.z = max(output.positionCS.z, output.positionCS.w * UNITY_NEAR_CLIP_VALUE);
#endif
    return output;
}

float3 VatWorldNormal(Varyings input, bool isFront) {
    float3 bitangent = input.tangentWS.w * cross(input.normalWS, input.tangentWS.xyz);
    return normalize(mul(VatNormal(input.uvs.xy, isFront ? 1 : -1), float3x3(input.tangentWS.xyz, bitangent, input.normalWS)));
}

half4 VatLitFragment(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target {
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    float4 colour = VatColour(input.uvs.xy, input.tint);
    float3 finish = VatFinish(input.uvs);
    SurfaceData surface = (SurfaceData)0;
    surface.albedo = colour.rgb * (1 - _Unlit);
    surface.alpha = colour.a;
    surface.metallic = finish.x;
    surface.smoothness = finish.y;
    surface.occlusion = finish.z;
    surface.emission = VatEmission(input.uvs, colour.rgb);

    InputData place = (InputData)0;
    place.positionWS = input.positionWS;
    place.normalWS = VatWorldNormal(input, isFront);
    place.viewDirectionWS = GetWorldSpaceNormalizeViewDir(input.positionWS);
    place.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.positionCS);
#ifdef _MAIN_LIGHT_SHADOWS_SCREEN
    place.shadowCoord = float4(place.normalizedScreenSpaceUV, 0, 1);
#else
    place.shadowCoord = TransformWorldToShadowCoord(input.positionWS);
#endif
    place.bakedGI = SampleSH(place.normalWS);
    place.shadowMask = 1;
    half4 lit = UniversalFragmentPBR(place, surface);
    return half4(MixFog(lit.rgb, ComputeFogFactor(TransformWorldToHClip(input.positionWS).z)), colour.a);
}

half4 VatDepthFragment(Varyings input) : SV_Target {
    VatColour(input.uvs.xy, input.tint);
    return input.positionCS.z;
}

half4 VatNormalFragment(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target {
    VatColour(input.uvs.xy, input.tint);
    float3 normal = VatWorldNormal(input, isFront);
#ifdef _GBUFFER_NORMALS_OCT
    // The deferred path packs its normals where "Accurate G-buffer normals" is on.
    normal = PackFloat2To888(saturate(0.5 + 0.5 * PackNormalOctQuadEncode(normal)));
#endif
    return half4(normal, 0);
}

#ifdef VAT_MOTION_PASS
half4 VatMotionFragment(Varyings input) : SV_Target {
    VatColour(input.uvs.xy, input.tint);
    float2 velocity = 0.5 * (input.nowCS.xy / input.nowCS.w - input.beforeCS.xy / input.beforeCS.w);
#if UNITY_UV_STARTS_AT_TOP
    velocity.y = -velocity.y;
#endif
    return half4(velocity, 0, 0);
}
#endif
