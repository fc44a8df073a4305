using System;
using System.Collections.Generic;
using StandIn;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum TextureDimension { Tex2D = 2, Tex3D = 3, Cube = 4 }
}

namespace UnityEngine
{
    public partial class Texture
    {
        public virtual TextureDimension dimension => throw new DeclaredOnlyException();
    }
}

namespace UnityEngine.VFX
{
    public struct VFXExposedProperty
    {
        public string name;
        public Type type;
    }

    /// <summary>Any .vfx file gives one. Its content is not read.</summary>
    public class VisualEffectAsset : Object
    {
        public const string PlayEventName = "OnPlay";
        public const string StopEventName = "OnStop";

        public void GetEvents(List<string> names) => throw new DeclaredOnlyException();
        public void GetExposedProperties(List<VFXExposedProperty> exposedProperties) => throw new DeclaredOnlyException();
    }

    public sealed class VFXEventAttribute : IDisposable
    {
        private VFXEventAttribute() { }

        public bool HasFloat(string name) => throw new DeclaredOnlyException();
        public void SetFloat(string name, float f) => throw new DeclaredOnlyException();
        public bool HasVector3(string name) => throw new DeclaredOnlyException();
        public void SetVector3(string name, Vector3 v) => throw new DeclaredOnlyException();
        public void Dispose() => throw new DeclaredOnlyException();
    }

    /// <summary>It holds its graph and its seed. Whatever needs a compiled graph is only declared.</summary>
    public class VisualEffect : Behaviour
    {
        [field: SerializeField, SerializedAs("m_Asset")] public VisualEffectAsset visualEffectAsset { get; set; } = null!;
        [field: SerializeField, SerializedAs("m_StartSeed")] public uint startSeed { get; set; }
        [field: SerializeField, SerializedAs("m_ResetSeedOnPlay")] public bool resetSeedOnPlay { get; set; } = true;

        public bool pause { get; set; }
        public float playRate { get; set; } = 1;

        public void Play() => throw new DeclaredOnlyException();
        public void Stop() => throw new DeclaredOnlyException();
        public void Reinit() => throw new DeclaredOnlyException();
        public void SendEvent(string eventName, VFXEventAttribute eventAttribute) => throw new DeclaredOnlyException();
        public VFXEventAttribute CreateVFXEventAttribute() => throw new DeclaredOnlyException();
        public TextureDimension GetTextureDimension(string name) => throw new DeclaredOnlyException();
        public bool HasFloat(string name) => throw new DeclaredOnlyException();
        public float GetFloat(string name) => throw new DeclaredOnlyException();
        public void SetFloat(string name, float f) => throw new DeclaredOnlyException();
        public bool HasInt(string name) => throw new DeclaredOnlyException();
        public int GetInt(string name) => throw new DeclaredOnlyException();
        public void SetInt(string name, int i) => throw new DeclaredOnlyException();
        public bool HasUInt(string name) => throw new DeclaredOnlyException();
        public uint GetUInt(string name) => throw new DeclaredOnlyException();
        public void SetUInt(string name, uint i) => throw new DeclaredOnlyException();
        public bool HasBool(string name) => throw new DeclaredOnlyException();
        public bool GetBool(string name) => throw new DeclaredOnlyException();
        public void SetBool(string name, bool b) => throw new DeclaredOnlyException();
        public bool HasVector2(string name) => throw new DeclaredOnlyException();
        public Vector2 GetVector2(string name) => throw new DeclaredOnlyException();
        public void SetVector2(string name, Vector2 v) => throw new DeclaredOnlyException();
        public bool HasVector3(string name) => throw new DeclaredOnlyException();
        public Vector3 GetVector3(string name) => throw new DeclaredOnlyException();
        public void SetVector3(string name, Vector3 v) => throw new DeclaredOnlyException();
        public bool HasVector4(string name) => throw new DeclaredOnlyException();
        public Vector4 GetVector4(string name) => throw new DeclaredOnlyException();
        public void SetVector4(string name, Vector4 v) => throw new DeclaredOnlyException();
        public bool HasGradient(string name) => throw new DeclaredOnlyException();
        public Gradient GetGradient(string name) => throw new DeclaredOnlyException();
        public void SetGradient(string name, Gradient g) => throw new DeclaredOnlyException();
        public bool HasAnimationCurve(string name) => throw new DeclaredOnlyException();
        public AnimationCurve GetAnimationCurve(string name) => throw new DeclaredOnlyException();
        public void SetAnimationCurve(string name, AnimationCurve c) => throw new DeclaredOnlyException();
        public bool HasTexture(string name) => throw new DeclaredOnlyException();
        public Texture GetTexture(string name) => throw new DeclaredOnlyException();
        public void SetTexture(string name, Texture t) => throw new DeclaredOnlyException();
        public bool HasMesh(string name) => throw new DeclaredOnlyException();
        public Mesh GetMesh(string name) => throw new DeclaredOnlyException();
        public void SetMesh(string name, Mesh m) => throw new DeclaredOnlyException();
    }
}
