#nullable enable
using System.Linq;
using UnityEngine;
using UnityEngine.UI;
#if HAS_TEXT_MESH_PRO
using TMPro;
#endif

namespace UnityMcpNative.Ugui
{
    /// <summary>A legacy Text or a TextMesh Pro text, which have the same settings under different names.</summary>
    internal abstract class Label
    {
        private Label(Graphic graphic) => Graphic = graphic;

        public Graphic Graphic { get; }
        public abstract string Text { get; set; }
        public abstract float FontSize { get; set; }
        public abstract bool Wraps { get; set; }

        /// <summary>The width is that of the unwrapped text. The height is that at the present width.</summary>
        public abstract Vector2 PreferredSize { get; }

        public abstract bool ShrinksToFit { get; }

        public static Label? Of(Component? component) => component == null ? null : component switch
        {
            Text text => new Legacy(text),
#if HAS_TEXT_MESH_PRO
            TMP_Text text => new Tmp(text),
#endif
            _ => (Label?)null,
        };

        /// <summary>Finds the text that an element shows: its own, or that of its control.</summary>
        public static Label? In(GameObject owner) => Of(owner.GetComponent<Graphic>()) ?? owner.GetComponents<Selectable>().FirstOrDefault() switch
        {
            null => null,
            InputField field => Of(field.textComponent),
            Dropdown dropdown => Of(dropdown.captionText),
#if HAS_TEXT_MESH_PRO
            TMP_InputField field => Of(field.textComponent),
            TMP_Dropdown dropdown => Of(dropdown.captionText),
#endif
            _ => Hierarchy.Walk(new[] { owner }).Select(node => Of(node.Object.GetComponent<Graphic>())).FirstOrDefault(label => label != null),
        };

        public abstract void Align(TextAnchor alignment);

        private sealed class Legacy : Label
        {
            private readonly Text text;

            public Legacy(Text text) : base(text) => this.text = text;

            public override string Text { get => text.text; set => text.text = value; }
            public override float FontSize { get => text.fontSize; set => text.fontSize = Mathf.RoundToInt(value); }
            public override Vector2 PreferredSize => new Vector2(text.preferredWidth, text.preferredHeight);
            public override bool ShrinksToFit => text.resizeTextForBestFit;

            public override bool Wraps
            {
                get => text.horizontalOverflow == HorizontalWrapMode.Wrap;
                set => text.horizontalOverflow = value ? HorizontalWrapMode.Wrap : HorizontalWrapMode.Overflow;
            }

            public override void Align(TextAnchor alignment) => text.alignment = alignment;
        }

#if HAS_TEXT_MESH_PRO
        private sealed class Tmp : Label
        {
            private static readonly HorizontalAlignmentOptions[] Columns = { HorizontalAlignmentOptions.Left, HorizontalAlignmentOptions.Center, HorizontalAlignmentOptions.Right };
            private static readonly VerticalAlignmentOptions[] Rows = { VerticalAlignmentOptions.Top, VerticalAlignmentOptions.Middle, VerticalAlignmentOptions.Bottom };

            private readonly TMP_Text text;

            public Tmp(TMP_Text text) : base(text) => this.text = text;

            public override string Text { get => text.text; set => text.text = value; }
            public override float FontSize { get => text.fontSize; set => text.fontSize = value; }
            public override Vector2 PreferredSize => new Vector2(text.preferredWidth, text.preferredHeight);
            public override bool ShrinksToFit => text.enableAutoSizing;

            public override bool Wraps
            {
#if HAS_TEXT_WRAPPING_MODE
                get => text.textWrappingMode is TextWrappingModes.Normal or TextWrappingModes.PreserveWhitespace;
                set => text.textWrappingMode = value ? TextWrappingModes.Normal : TextWrappingModes.NoWrap;
#else
                get => text.enableWordWrapping;
                set => text.enableWordWrapping = value;
#endif
            }

            public override void Align(TextAnchor alignment) => (text.horizontalAlignment, text.verticalAlignment) = (Columns[(int)alignment % 3], Rows[(int)alignment / 3]);
        }
#endif
    }
}
