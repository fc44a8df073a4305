using System;
using StandIn;
using UnityEngine.Rendering;

namespace UnityEngine
{
    /// <summary>The object in ProjectSettings/QualitySettings.asset. A level has only a name and a render pipeline.</summary>
    public sealed class QualitySettings : Object
    {
        [KeptAcrossReloads]
        private static int currentId;

        [SerializeField] private int m_CurrentQuality = 5;
        [SerializeField] private Level[] m_QualitySettings = Array.ConvertAll(new[] { "Very Low", "Low", "Medium", "High", "Very High", "Ultra" }, name => new Level { name = name });

        private QualitySettings() { }

        public static string[] names => Array.ConvertAll(Current.m_QualitySettings, level => level.name);
        public static ColorSpace activeColorSpace => ColorSpace.Gamma;

        public static RenderPipelineAsset? renderPipeline
        {
            get => Current.m_QualitySettings[GetQualityLevel()].customRenderPipeline as RenderPipelineAsset;
            set => Current.m_QualitySettings[GetQualityLevel()].customRenderPipeline = value;
        }

        internal static QualitySettings Current => (QualitySettings)(Objects.Find(currentId) ?? Objects.Find(currentId = Objects.Create(typeof(QualitySettings)).Id)!);

        public static int GetQualityLevel() => Current.m_CurrentQuality;

        public static void SetQualityLevel(int index, bool applyExpensiveChanges) => Current.m_CurrentQuality = index;

        private struct Level
        {
            public string name;
            public ScriptableObject? customRenderPipeline;
        }
    }
}
