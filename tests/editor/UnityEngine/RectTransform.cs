using StandIn;

namespace UnityEngine
{
    /// <summary>Its rectangle and its local position follow from its anchors, as Unity's manual describes. Those of an overlay canvas follow from the screen.</summary>
    public sealed class RectTransform : Transform
    {
        [SerializeField]
        private Vector2 m_AnchorMin = new Vector2(0.5f, 0.5f);

        [SerializeField]
        private Vector2 m_AnchorMax = new Vector2(0.5f, 0.5f);

        [SerializeField]
        private Vector2 m_AnchoredPosition;

        [SerializeField]
        private Vector2 m_SizeDelta = new Vector2(100, 100);

        [SerializeField]
        private Vector2 m_Pivot = new Vector2(0.5f, 0.5f);

        public Vector2 anchorMin { get => Alive(m_AnchorMin); set => m_AnchorMin = Alive(value); }
        public Vector2 anchorMax { get => Alive(m_AnchorMax); set => m_AnchorMax = Alive(value); }
        public Vector2 anchoredPosition { get => Alive(m_AnchoredPosition); set => m_AnchoredPosition = Alive(value); }
        public Vector2 sizeDelta { get => Alive(m_SizeDelta); set => m_SizeDelta = Alive(value); }
        public Vector2 pivot { get => Alive(m_Pivot); set => m_Pivot = Alive(value); }

        public Rect rect
        {
            get
            {
                Vector2 size = Overlay is { } canvas ? new Vector2(Screen.width, Screen.height) * (1 / canvas.scaleFactor) : Times(ParentRect.size, anchorMax - anchorMin) + sizeDelta;
                return new Rect(-size.x * pivot.x, -size.y * pivot.y, size.x, size.y);
            }
        }

        internal override Vector3 LocalPoint
        {
            get
            {
                Vector2 point = Overlay is null ? AnchorPoint + m_AnchoredPosition : new Vector2(Screen.width, Screen.height) * 0.5f;
                return new Vector3(point.x, point.y, m_LocalPosition.z);
            }

            set => (m_LocalPosition, m_AnchoredPosition) = (value, (Vector2)value - AnchorPoint);
        }

        internal override Vector3 LocalScaling => Overlay is { } canvas ? Vector3.one * canvas.scaleFactor : m_LocalScale;

        private Canvas? Overlay => m_Father is not RectTransform && m_GameObject.GetComponent<Canvas>() is { renderMode: RenderMode.ScreenSpaceOverlay } canvas ? canvas : null;

        private Rect ParentRect => (m_Father as RectTransform)?.rect ?? default;

        private Vector2 AnchorPoint => ParentRect.position + Times(ParentRect.size, m_AnchorMin + Times(m_AnchorMax - m_AnchorMin, m_Pivot));

        /// <summary>Unity's manual: clockwise from the bottom left.</summary>
        public void GetWorldCorners(Vector3[] fourCornersArray)
        {
            for (int corner = 0; corner < 4; corner++)
                fourCornersArray[corner] = TransformPoint(new Vector3(corner < 2 ? rect.xMin : rect.xMax, corner is 1 or 2 ? rect.yMax : rect.yMin, 0));
        }

        /// <summary>As in Unity, adding one replaces the GameObject's Transform. The stand-in's Undo does not take that back.</summary>
        internal static RectTransform Replace(Transform old)
        {
            ObjectState state = Objects.Capture(old);
            state.Type = Serializer.NameOf(typeof(RectTransform));
            var made = (RectTransform)Objects.Restore(new[] { state })[0];
            made.m_GameObject.m_Component[0] = made;
            made.m_Children.ForEach(child => child.m_Father = made);
            if (made.m_Father is { } parent)
                parent.m_Children[parent.m_Children.IndexOf(old)] = made;
            Objects.Remove(old);
            made.LocalPoint = made.m_LocalPosition;
            return made;
        }

        private static Vector2 Times(Vector2 one, Vector2 other) => new Vector2(one.x * other.x, one.y * other.y);
    }
}
