namespace UnityEngine
{
    public enum RenderMode
    {
        ScreenSpaceOverlay = 0,
        ScreenSpaceCamera = 1,
        WorldSpace = 2,
    }

    [RequireComponent(typeof(RectTransform))]
    public sealed class Canvas : Behaviour
    {
        [SerializeField]
        private RenderMode m_RenderMode = RenderMode.WorldSpace;

        [SerializeField]
        private int m_SortingOrder;

        [SerializeField]
        private Camera? m_Camera;

        public delegate void WillRenderCanvases();

        public static event WillRenderCanvases? preWillRenderCanvases;

        public int sortingOrder { get => Alive(m_SortingOrder); set => m_SortingOrder = Alive(value); }
        public Camera? worldCamera { get => Alive(m_Camera); set => m_Camera = Alive(value); }
        public RenderMode renderMode { get => Alive(m_RenderMode); set => m_RenderMode = Alive(value); }
        public float scaleFactor { get; set; } = 1;

        public static void ForceUpdateCanvases() => preWillRenderCanvases?.Invoke();
    }

    public sealed class CanvasGroup : Behaviour
    {
        [SerializeField]
        private float m_Alpha = 1;

        [SerializeField]
        private bool m_Interactable = true;

        [SerializeField]
        private bool m_BlocksRaycasts = true;

        [SerializeField]
        private bool m_IgnoreParentGroups;

        public float alpha { get => Alive(m_Alpha); set => m_Alpha = Alive(value); }
        public bool interactable { get => Alive(m_Interactable); set => m_Interactable = Alive(value); }
        public bool blocksRaycasts { get => Alive(m_BlocksRaycasts); set => m_BlocksRaycasts = Alive(value); }
        public bool ignoreParentGroups { get => Alive(m_IgnoreParentGroups); set => m_IgnoreParentGroups = Alive(value); }
    }

    public sealed class Font : Object
    {
        internal Font() => CreateNativeObject();
    }

    public sealed partial class Resources
    {
        /// <summary>The stand-in knows only the font, and does not look at its name.</summary>
        public static T GetBuiltinResource<T>(string path) where T : Object => (T)(Object)new Font();
    }
}
