// For the built-in render pipeline. URP and HDRP take RigkilnVat.hlsl in a Shader Graph; see README-unity.md.
Shader "Rigkiln/VAT" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Glossiness ("Smoothness", Range(0, 1)) = 0.4
    }
    SubShader {
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }
        CGPROGRAM
        #pragma surface Surface Standard vertex:Play addshadow nolightmap
        #pragma target 3.5
        #ifndef SHADER_TARGET_SURFACE_ANALYSIS
        #include "RigkilnVat.hlsl"
        #endif

        sampler2D _MainTex;
        fixed4 _Color;
        half _Glossiness;
        float _VatTime;

        struct Input {
            float2 uv_MainTex;
            float4 colour : COLOR;
        };

        void Play(inout appdata_full v) {
            #ifndef SHADER_TARGET_SURFACE_ANALYSIS
            VatPlay(v.texcoord1.xy, _VatTime, v.vertex.xyz, v.normal, v.tangent.xyz);
            #endif
        }

        void Surface(Input IN, inout SurfaceOutputStandard o) {
            o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Color.rgb * IN.colour.rgb;
            o.Smoothness = _Glossiness;
        }
        ENDCG
    }
}
