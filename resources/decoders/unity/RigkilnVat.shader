// For URP and the built-in render pipeline. HDRP takes RigkilnVat.hlsl in a Shader Graph; see README-unity.md.
Shader "Rigkiln/VAT" {
    Properties {
        [MainColor] _Color ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] [NoScaleOffset] _MainTex ("Albedo", 2D) = "white" {}
        _Metallic ("Metallic", Range(0, 1)) = 0
        _Glossiness ("Smoothness", Range(0, 1)) = 0.4
        [NoScaleOffset] _MetallicRoughnessMap ("Roughness (G) and metallic (B)", 2D) = "white" {}
        [NoScaleOffset] _NormalMap ("Normal map, as a linear default texture", 2D) = "white" {}
        _NormalScale ("Normal scale; 0 for no map", Float) = 0
        [HDR] _EmissionColor ("Emission", Color) = (0, 0, 0, 1)
        [NoScaleOffset] _EmissionMap ("Emission map", 2D) = "white" {}
        [NoScaleOffset] _OcclusionMap ("Occlusion (R)", 2D) = "white" {}
        _OcclusionStrength ("Occlusion strength", Range(0, 1)) = 1
        [ToggleUI] _EmissionOnUv1 ("Emission on the second UV set", Float) = 0
        [ToggleUI] _OcclusionOnUv1 ("Occlusion on the second UV set", Float) = 0
        [ToggleUI] _Unlit ("Unlit", Float) = 0
        _Cutoff ("Alpha cutoff; 0 for none", Range(0, 1)) = 0
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        [ToggleUI] _Blended ("Blended", Float) = 0
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend ("Source blend", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend ("Destination blend", Float) = 0
        [ToggleUI] _ZWrite ("Write depth", Float) = 1
    }
    SubShader {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" "DisableBatching" = "True" }
        Cull [_Cull]
        Pass {
            Tags { "LightMode" = "UniversalForwardOnly" }
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatLitFragment
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            // Unity 6.1 has another keyword for Forward+, which needs two more in order to reflect anything.
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
            #pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #endif
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            #pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION
            #include "RigkilnVatUrp.hlsl"
            ENDHLSL
        }
        Pass {
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatShadowVertex
            #pragma fragment VatDepthFragment
            #pragma multi_compile_instancing
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #include "RigkilnVatUrp.hlsl"
            ENDHLSL
        }
        Pass {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatDepthFragment
            #pragma multi_compile_instancing
            #include "RigkilnVatUrp.hlsl"
            ENDHLSL
        }
        Pass {
            Tags { "LightMode" = "DepthNormalsOnly" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatNormalFragment
            #pragma multi_compile_instancing
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #include "RigkilnVatUrp.hlsl"
            ENDHLSL
        }
        Pass {
            PackageRequirements { "com.unity.render-pipelines.universal": "16.0" }
            Tags { "LightMode" = "MotionVectors" }
            ColorMask RG
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatMotionFragment
            #pragma multi_compile_instancing
            #define VAT_MOTION_PASS
            #include "RigkilnVatUrp.hlsl"
            ENDHLSL
        }
    }
    SubShader {
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }
        Cull [_Cull]
        Blend [_SrcBlend] [_DstBlend]
        ZWrite [_ZWrite]
        CGPROGRAM
        #pragma surface Surface Standard vertex:Play addshadow fullforwardshadows keepalpha nolightmap
        #pragma target 3.5
        #pragma multi_compile_instancing
        #ifndef SHADER_TARGET_SURFACE_ANALYSIS
        #include "RigkilnVat.hlsl"
        #endif
        #include "RigkilnVatSurface.hlsl"

        struct Input {
            float4 own;
            float4 colour : COLOR;
            float side : VFACE;
        };

        void Play(inout appdata_full v, out Input o) {
            UNITY_INITIALIZE_OUTPUT(Input, o);
            o.own = float4(v.texcoord.xy, v.texcoord1.xy);
            #ifndef SHADER_TARGET_SURFACE_ANALYSIS
            v.color.rgb *= VatPlay(VatLookup(v.texcoord1.xy, v.texcoord2.xy, v.texcoord3.xy), 0, v.vertex.xyz, v.normal, v.tangent.xyz);
            v.color *= VAT_OWN(_VatTint);
            #endif
        }

        void Surface(Input IN, inout SurfaceOutputStandard o) {
            float4 colour = VatColour(IN.own.xy, IN.colour);
            float3 finish = VatFinish(IN.own);
            o.Albedo = colour.rgb * (1 - _Unlit);
            o.Alpha = colour.a;
            o.Metallic = finish.x;
            o.Smoothness = finish.y;
            o.Occlusion = finish.z;
            o.Normal = VatNormal(IN.own.xy, IN.side);
            o.Emission = VatEmission(IN.own, colour.rgb);
        }
        ENDCG

        Pass {
            Tags { "LightMode" = "MotionVectors" }
            Blend Off
            ZWrite Off
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #include "UnityCG.cginc"
            #include "RigkilnVat.hlsl"
            #include "RigkilnVatSurface.hlsl"

            float4x4 _NonJitteredVP;
            float4x4 _PreviousVP;
            float4x4 _PreviousM;
            float _MotionVectorDepthBias;

            struct Varyings {
                float4 position : SV_POSITION;
                float4 now : TEXCOORD0;
                float4 before : TEXCOORD1;
                float2 uv : TEXCOORD2;
                float4 tint : TEXCOORD3;
            };

            Varyings Vertex(appdata_full v) {
                UNITY_SETUP_INSTANCE_ID(v);
                float2 lookup = VatLookup(v.texcoord1.xy, v.texcoord2.xy, v.texcoord3.xy);
                Varyings o;
                #ifdef UNITY_INSTANCING_ENABLED
                float4x4 previousWorld = unity_ObjectToWorld; // A draw has only one _PreviousM for all its instances.
                #else
                float4x4 previousWorld = _PreviousM;
                #endif
                o.before = mul(_PreviousVP, mul(previousWorld, float4(VatPrevious(lookup, v.vertex.xyz), 1)));
                VatPlay(lookup, 0, v.vertex.xyz, v.normal, v.tangent.xyz);
                o.position = UnityObjectToClipPos(v.vertex);
                #ifdef UNITY_REVERSED_Z
                o.position.z -= _MotionVectorDepthBias * o.position.w;
                #else
                o.position.z += _MotionVectorDepthBias * o.position.w;
                #endif
                o.now = mul(_NonJitteredVP, mul(unity_ObjectToWorld, v.vertex));
                o.uv = v.texcoord.xy;
                o.tint = v.color * VAT_OWN(_VatTint);
                return o;
            }

            half4 Fragment(Varyings i) : SV_Target {
                VatColour(i.uv, i.tint);
                float2 velocity = 0.5 * (i.now.xy / i.now.w - i.before.xy / i.before.w);
                #if UNITY_UV_STARTS_AT_TOP
                velocity.y = -velocity.y;
                #endif
                return half4(velocity, 0, 1);
            }
            ENDCG
        }
    }
}
