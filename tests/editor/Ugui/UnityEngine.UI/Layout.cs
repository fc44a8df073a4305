#nullable enable
using System;
using System.Linq;
using UnityEngine.EventSystems;

namespace UnityEngine.UI
{
    /// <summary>Of the ways to follow the screen's size, it knows only Expand.</summary>
    [RequireComponent(typeof(Canvas))]
    public class CanvasScaler : UIBehaviour
    {
        [SerializeField] private ScaleMode m_UiScaleMode;
        [SerializeField] private ScreenMatchMode m_ScreenMatchMode;
        [SerializeField] private Vector2 m_ReferenceResolution = new Vector2(800, 600);

        // The stand-in enables no script in Edit mode, so the class listens for all of its objects.
        static CanvasScaler() => Canvas.preWillRenderCanvases += () => Resources.FindObjectsOfTypeAll<CanvasScaler>().ToList().ForEach(scaler => scaler.OnEnable());

        public enum ScaleMode { ConstantPixelSize, ScaleWithScreenSize }

        public enum ScreenMatchMode { MatchWidthOrHeight, Expand }

        public ScaleMode uiScaleMode { get => m_UiScaleMode; set => m_UiScaleMode = value; }
        public ScreenMatchMode screenMatchMode { get => m_ScreenMatchMode; set => m_ScreenMatchMode = value; }
        public Vector2 referenceResolution { get => m_ReferenceResolution; set => m_ReferenceResolution = value; }

        protected virtual void OnEnable() => GetComponent<Canvas>().scaleFactor = uiScaleMode == ScaleMode.ConstantPixelSize ? 1
            : screenMatchMode == ScreenMatchMode.Expand ? Math.Min(Screen.width / referenceResolution.x, Screen.height / referenceResolution.y)
            : throw new System.NotSupportedException();
    }

    /// <summary>The layout components hold their settings, and move nothing.</summary>
    [DisallowMultipleComponent, RequireComponent(typeof(RectTransform))]
    public abstract class LayoutGroup : UIBehaviour
    {
        [SerializeField] private TextAnchor m_ChildAlignment;

        public TextAnchor childAlignment { get => m_ChildAlignment; set => m_ChildAlignment = value; }
        public RectOffset padding { get; set; } = new RectOffset(0, 0, 0, 0);
    }

    public abstract class HorizontalOrVerticalLayoutGroup : LayoutGroup
    {
        [SerializeField] private float m_Spacing;

        public float spacing { get => m_Spacing; set => m_Spacing = value; }
        public bool childForceExpandWidth { get; set; } = true;
        public bool childForceExpandHeight { get; set; } = true;
        public bool childControlWidth { get; set; }
        public bool childControlHeight { get; set; }
    }

    public class HorizontalLayoutGroup : HorizontalOrVerticalLayoutGroup { }

    public class VerticalLayoutGroup : HorizontalOrVerticalLayoutGroup { }

    public class GridLayoutGroup : LayoutGroup { }

    public class ContentSizeFitter : UIBehaviour
    {
        [SerializeField] private FitMode m_HorizontalFit;
        [SerializeField] private FitMode m_VerticalFit;

        public enum FitMode { Unconstrained, MinSize, PreferredSize }

        public FitMode horizontalFit { get => m_HorizontalFit; set => m_HorizontalFit = value; }
        public FitMode verticalFit { get => m_VerticalFit; set => m_VerticalFit = value; }
    }

    public static class LayoutRebuilder
    {
        public static void ForceRebuildLayoutImmediate(RectTransform layoutRoot) { }
    }

    public class ScrollRect : UIBehaviour
    {
        public RectTransform content => throw new System.NotSupportedException();
    }
}
