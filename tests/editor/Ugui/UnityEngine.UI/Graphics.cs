#nullable enable
using System.Collections.Generic;
using System.Linq;
using StandIn.Ugui;
using UnityEngine.EventSystems;

namespace UnityEngine.UI
{
    [RequireComponent(typeof(RectTransform), typeof(CanvasRenderer))]
    public abstract class Graphic : UIBehaviour
    {
        [SerializeField] private Color m_Color = Color.white;
        [SerializeField] private bool m_RaycastTarget = true;

        private bool isDrawn;

        public Color color { get => m_Color; set => m_Color = value; }
        public bool raycastTarget { get => m_RaycastTarget; set => m_RaycastTarget = value; }
        public Canvas? canvas => Ancestry.Enabled<Canvas>(this).FirstOrDefault();
        public CanvasRenderer canvasRenderer => GetComponent<CanvasRenderer>();

        /// <summary>This is the place in the order of drawing. As in uGUI, it is -1 until the graphic's first frame has ended.</summary>
        public int depth => isDrawn ? InOrder(transform.root).ToList().IndexOf(transform) : -1;

        protected virtual void LateUpdate() => isDrawn = true;

        protected virtual void OnDisable() => isDrawn = false;

        private static IEnumerable<Transform> InOrder(Transform top) => top.Cast<Transform>().SelectMany(InOrder).Prepend(top);
    }

    public class Image : Graphic { }

    public class RawImage : Graphic { }

    public class Text : Graphic
    {
        [SerializeField] private string m_Text = "";
        [SerializeField] private int m_FontSize = 14;
        [SerializeField] private TextAnchor m_Alignment;
        [SerializeField] private HorizontalWrapMode m_HorizontalOverflow;
        [SerializeField] private VerticalWrapMode m_VerticalOverflow;

        public string text { get => m_Text; set => m_Text = value; }
        public bool supportRichText { get; set; } = true;
        public Font? font { get; set; }
        public int fontSize { get => m_FontSize; set => m_FontSize = value; }
        public TextAnchor alignment { get => m_Alignment; set => m_Alignment = value; }
        public HorizontalWrapMode horizontalOverflow { get => m_HorizontalOverflow; set => m_HorizontalOverflow = value; }
        public VerticalWrapMode verticalOverflow { get => m_VerticalOverflow; set => m_VerticalOverflow = value; }
        public bool resizeTextForBestFit => false;
        public float preferredWidth => TextMetrics.Width(text, fontSize);
        public float preferredHeight => TextMetrics.Height(this, text, fontSize, horizontalOverflow == HorizontalWrapMode.Wrap);
    }

    public class Mask : UIBehaviour { }

    public class RectMask2D : UIBehaviour { }

    /// <summary>It hits the graphics of its own canvas, and only on an overlay.</summary>
    [RequireComponent(typeof(Canvas))]
    public class GraphicRaycaster : BaseRaycaster
    {
        public override void Raycast(PointerEventData eventData, List<RaycastResult> resultAppendList)
        {
            (Vector2 point, Canvas canvas) = (eventData.position, GetComponent<Canvas>());
            if (!new Rect(0, 0, Screen.width, Screen.height).Contains(point))
                return;

            resultAppendList.AddRange(Resources.FindObjectsOfTypeAll<Graphic>()
                .Where(graphic => Covers(graphic, point) && graphic.isActiveAndEnabled && graphic.raycastTarget && graphic.canvas == canvas && graphic.depth != -1)
                .Where(graphic => Ancestry.Enabled<CanvasGroup>(graphic).All(group => group.blocksRaycasts))
                .Where(graphic => Ancestry.Enabled<UIBehaviour>(graphic).All(each => each is not (Mask or RectMask2D) || Covers(each, point)))
                .Select(graphic => new RaycastResult { gameObject = graphic.gameObject, module = this, depth = graphic.depth, sortingOrder = canvas.sortingOrder, screenPosition = point }));
        }

        private static bool Covers(Component part, Vector2 point) =>
            ((RectTransform)part.transform).rect.Contains(part.transform.InverseTransformPoint(new Vector3(point.x, point.y, 0)));
    }
}
