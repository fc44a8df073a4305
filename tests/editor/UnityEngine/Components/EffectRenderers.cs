using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public enum LineAlignment { View = 0, TransformZ = 1 }

    public enum LineTextureMode { Stretch = 0, Tile = 1, DistributePerSegment = 2, RepeatPerSegment = 3 }

    public enum ParticleSystemRenderMode { Billboard = 0, Stretch = 1, HorizontalBillboard = 2, VerticalBillboard = 3, Mesh = 4, None = 5 }

    public enum ParticleSystemSortMode { None = 0, Distance = 1, OldestInFront = 2, YoungestInFront = 3, Depth = 4 }

    public enum ParticleSystemRenderSpace { View = 0, World = 1, Local = 2, Facing = 3, Velocity = 4 }

    public sealed class LineRenderer : Renderer
    {
        [SerializeField]
        private Vector3[] m_Positions = { Vector3.zero, Vector3.forward };

        [SerializeField]
        private LineParameters m_Parameters = new LineParameters();

        [field: SerializeField, SerializedAs("m_UseWorldSpace")] public bool useWorldSpace { get; set; } = true;
        [field: SerializeField, SerializedAs("m_Loop")] public bool loop { get; set; }

        public int positionCount { get => m_Positions.Length; set => Array.Resize(ref m_Positions, value); }
        public float widthMultiplier { get => m_Parameters.widthMultiplier; set => m_Parameters.widthMultiplier = value; }
        public AnimationCurve widthCurve { get => m_Parameters.widthCurve; set => m_Parameters.widthCurve = value; }
        public float startWidth { get => m_Parameters.StartWidth; set => m_Parameters.StartWidth = value; }
        public float endWidth { get => m_Parameters.EndWidth; set => m_Parameters.EndWidth = value; }
        public Gradient colorGradient { get => m_Parameters.colorGradient; set => m_Parameters.colorGradient = value; }
        public Color startColor { get => m_Parameters.StartColor; set => m_Parameters.StartColor = value; }
        public Color endColor { get => m_Parameters.EndColor; set => m_Parameters.EndColor = value; }
        public int numCornerVertices { get => m_Parameters.numCornerVertices; set => m_Parameters.numCornerVertices = value; }
        public int numCapVertices { get => m_Parameters.numCapVertices; set => m_Parameters.numCapVertices = value; }
        public LineAlignment alignment { get => m_Parameters.alignment; set => m_Parameters.alignment = value; }
        public LineTextureMode textureMode { get => m_Parameters.textureMode; set => m_Parameters.textureMode = value; }
        public bool generateLightingData { get => m_Parameters.generateLightingData; set => m_Parameters.generateLightingData = value; }

        public Vector3 GetPosition(int index) => m_Positions[index];

        public void SetPosition(int index, Vector3 position) => m_Positions[index] = position;

        /// <summary>Points beyond <see cref="positionCount"/> are ignored.</summary>
        public void SetPositions(Vector3[] positions) => Array.Copy(positions, m_Positions, Math.Min(positions.Length, positionCount));
    }

    /// <summary>It only counts the points that are added. They neither follow the object nor fade.</summary>
    public sealed class TrailRenderer : Renderer
    {
        private readonly List<Vector3> points = new List<Vector3>();

        [SerializeField]
        private LineParameters m_Parameters = new LineParameters();

        [field: SerializeField, SerializedAs("m_Time")] public float time { get; set; } = 5;
        [field: SerializeField, SerializedAs("m_MinVertexDistance")] public float minVertexDistance { get; set; } = 0.1f;
        [field: SerializeField, SerializedAs("m_Autodestruct")] public bool autodestruct { get; set; }
        [field: SerializeField, SerializedAs("m_Emitting")] public bool emitting { get; set; } = true;

        public int positionCount => points.Count;
        public float widthMultiplier { get => m_Parameters.widthMultiplier; set => m_Parameters.widthMultiplier = value; }
        public AnimationCurve widthCurve { get => m_Parameters.widthCurve; set => m_Parameters.widthCurve = value; }
        public float startWidth { get => m_Parameters.StartWidth; set => m_Parameters.StartWidth = value; }
        public float endWidth { get => m_Parameters.EndWidth; set => m_Parameters.EndWidth = value; }
        public Gradient colorGradient { get => m_Parameters.colorGradient; set => m_Parameters.colorGradient = value; }
        public Color startColor { get => m_Parameters.StartColor; set => m_Parameters.StartColor = value; }
        public Color endColor { get => m_Parameters.EndColor; set => m_Parameters.EndColor = value; }
        public int numCornerVertices { get => m_Parameters.numCornerVertices; set => m_Parameters.numCornerVertices = value; }
        public int numCapVertices { get => m_Parameters.numCapVertices; set => m_Parameters.numCapVertices = value; }
        public LineAlignment alignment { get => m_Parameters.alignment; set => m_Parameters.alignment = value; }
        public LineTextureMode textureMode { get => m_Parameters.textureMode; set => m_Parameters.textureMode = value; }
        public bool generateLightingData { get => m_Parameters.generateLightingData; set => m_Parameters.generateLightingData = value; }

        public void AddPosition(Vector3 position) => points.Add(position);

        public void Clear() => points.Clear();
    }

    public sealed class ParticleSystemRenderer : Renderer
    {
        [field: SerializeField, SerializedAs("m_RenderMode")] public ParticleSystemRenderMode renderMode { get; set; }
        [field: SerializeField, SerializedAs("m_SortMode")] public ParticleSystemSortMode sortMode { get; set; }
        [field: SerializeField, SerializedAs("m_RenderAlignment")] public ParticleSystemRenderSpace alignment { get; set; }
        [field: SerializeField, SerializedAs("m_LengthScale")] public float lengthScale { get; set; } = 2;

        public Material? trailMaterial { get => sharedMaterials.ElementAtOrDefault(1); set => sharedMaterials = new[] { sharedMaterial, value }; }
    }

    /// <summary>The widths and colours at the ends are the first and last keys of the curve and the gradient.</summary>
    internal sealed class LineParameters
    {
        public float widthMultiplier = 1;
        public AnimationCurve widthCurve = new AnimationCurve(new Keyframe(0, 1));
        public Gradient colorGradient = new Gradient();
        public int numCornerVertices;
        public int numCapVertices;
        public LineAlignment alignment;
        public LineTextureMode textureMode;
        public bool generateLightingData;

        public float StartWidth { get => widthCurve.keys[0].value * widthMultiplier; set => SetWidth(0, value); }
        public float EndWidth { get => widthCurve.keys[^1].value * widthMultiplier; set => SetWidth(^1, value); }
        public Color StartColor { get => ColorAt(0); set => SetColor(0, value); }
        public Color EndColor { get => ColorAt(^1); set => SetColor(^1, value); }

        private void SetWidth(Index end, float width)
        {
            Keyframe[] keys = widthCurve.keys;
            if (end.IsFromEnd && keys.Length == 1)
                keys = new[] { keys[0], new Keyframe(1, 0) };
            keys[end].value = width / widthMultiplier;
            widthCurve = new AnimationCurve(keys);
        }

        private Color ColorAt(Index end)
        {
            Color color = colorGradient.colorKeys[end].color;
            color.a = colorGradient.alphaKeys[end].alpha;
            return color;
        }

        private void SetColor(Index end, Color color)
        {
            (GradientColorKey[] colors, GradientAlphaKey[] alphas) = (colorGradient.colorKeys, colorGradient.alphaKeys);
            (colors[end].color, alphas[end].alpha) = (color, color.a);
            colorGradient = new Gradient { colorKeys = colors, alphaKeys = alphas, mode = colorGradient.mode };
        }
    }
}
