using System.Linq;
using StandIn;
using UnityEngine;
using UnityEngine.UIElements;

namespace UnityEngine.UIElements
{
    public interface IPanel
    {
        VisualElement visualTree { get; }
        FocusController focusController { get; }

        VisualElement? Pick(Vector2 point);
    }

    public class FocusController
    {
        internal FocusController() { }

        public Focusable? focusedElement { get; internal set; }
    }

    public enum PanelScaleMode { ConstantPixelSize = 0, ConstantPhysicalSize = 1, ScaleWithScreenSize = 2 }

    public class PanelSettings : ScriptableObject
    {
        [SerializeField] private ThemeStyleSheet? themeUss;
        [SerializeField] private PanelScaleMode m_ScaleMode = PanelScaleMode.ConstantPhysicalSize;
        [SerializeField] private Vector2Int m_ReferenceResolution = new Vector2Int(1200, 800);
        [SerializeField] private float m_SortingOrder;

        internal PanelSettings() { }

        public ThemeStyleSheet? themeStyleSheet { get => themeUss; set => themeUss = value; }
        public PanelScaleMode scaleMode { get => m_ScaleMode; set => m_ScaleMode = value; }
        public Vector2Int referenceResolution { get => m_ReferenceResolution; set => m_ReferenceResolution = value; }
        public float sortingOrder { get => m_SortingOrder; set => m_SortingOrder = value; }
        public RenderTexture? targetTexture { get; set; }
#if UNITY_6000_4_OR_NEWER
        public PanelRenderMode renderMode { get; set; }
#endif
    }

    /// <summary>Unlike Unity's, each has a panel of its own and no parent, and only the setter builds its tree.</summary>
    public sealed class UIDocument : MonoBehaviour
    {
        [SerializeField] private PanelSettings? m_PanelSettings;
        [SerializeField] private VisualTreeAsset? sourceAsset;
        [SerializeField] private float m_SortingOrder;

        internal UIDocument() => new ScreenPanel().visualTree.Add(rootVisualElement);

        public PanelSettings? panelSettings { get => m_PanelSettings; set => m_PanelSettings = value; }
        public float sortingOrder { get => m_SortingOrder; set => m_SortingOrder = value; }
        public UIDocument? parentUI => Alive<UIDocument?>(null);

        public VisualTreeAsset? visualTreeAsset
        {
            get => sourceAsset;
            set
            {
                rootVisualElement.Clear();
                (sourceAsset = value)?.AddTo(rootVisualElement);
            }
        }

        public VisualElement rootVisualElement { get; } = new VisualElement { name = "container", pickingMode = PickingMode.Ignore };
    }

#if UNITY_6000_4_OR_NEWER
    public enum PanelRenderMode { ScreenSpaceOverlay = 0 }
#endif

#if UNITY_6000_5_OR_NEWER
    /// <summary>It never loads any UI.</summary>
    public sealed class PanelRenderer : Renderer
    {
        public delegate void VersionedUIReloadCallback(PanelRenderer panelRenderer, VisualElement rootElement, int version);

        public PanelSettings? panelSettings { get; set; }

        public void RegisterUIReloadCallback(VersionedUIReloadCallback callback) { }

        public void UnregisterUIReloadCallback(VersionedUIReloadCallback callback) { }
    }
#endif

    public static class RuntimePanelUtils
    {
        /// <summary>Every panel is drawn at twice its size, so that a confusion of the two spaces shows.</summary>
        public static Vector2 ScreenToPanel(IPanel panel, Vector2 screenPosition) => screenPosition * 0.5f;
    }

    public static class PointerId
    {
        public static readonly int mousePointerId;
    }

    public static class PointerCaptureHelper
    {
        public static IEventHandler? GetCapturingElement(this IPanel panel, int pointerId) => ((ScreenPanel)panel).Capturing;

        public static void ReleasePointer(this IPanel panel, int pointerId) => ((ScreenPanel)panel).Capturing = null;
    }
}

namespace StandIn
{
    /// <summary>Gives a key to the focused element, and the pointer to the capturing or picked one. Events then bubble, and there is no hover.</summary>
    internal sealed class ScreenPanel : IPanel
    {
        public ScreenPanel() => visualTree = new VisualElement { RootOf = this, pickingMode = PickingMode.Ignore };

        public VisualElement visualTree { get; }
        public FocusController focusController { get; } = new FocusController();
        public VisualElement? Capturing { get; set; }

        public VisualElement? Pick(Vector2 point) => visualTree.Drawn.LastOrDefault(each => each.visible && each.pickingMode == PickingMode.Position && each.worldBound.Contains(point));

        public void Dispatch(EventBase message)
        {
            VisualElement? target = message is KeyDownEvent ? focusController.focusedElement as VisualElement : Capturing ?? Pick(message.Source.mousePosition);
            if (message is PointerDownEvent)
                focusController.focusedElement = target?.Upwards.FirstOrDefault(each => each is TextField or Button);
            target?.Upwards.Where(each => each.enabledInHierarchy).ToList().ForEach(each => each.Handle(message));
        }
    }
}
