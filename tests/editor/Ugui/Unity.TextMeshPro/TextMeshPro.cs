#nullable enable
using System.Collections.Generic;
using StandIn.Ugui;
using UnityEngine;
using UnityEngine.UI;

namespace TMPro
{
    public enum HorizontalAlignmentOptions { Left = 1, Center = 2, Right = 4 }

    public enum VerticalAlignmentOptions { Top = 256, Middle = 512, Bottom = 1024 }

    public enum TextWrappingModes { NoWrap, Normal, PreserveWhitespace }

    public abstract class TMP_Text : Graphic
    {
        [SerializeField] private string m_text = "";
        [SerializeField] private float m_fontSize = 36;
        [SerializeField] private HorizontalAlignmentOptions m_HorizontalAlignment = HorizontalAlignmentOptions.Left;
        [SerializeField] private VerticalAlignmentOptions m_VerticalAlignment = VerticalAlignmentOptions.Top;
        [SerializeField] private TextWrappingModes m_TextWrappingMode = TextWrappingModes.Normal;

        public string text { get => m_text; set => m_text = value; }
        public bool richText { get; set; } = true;
        public float fontSize { get => m_fontSize; set => m_fontSize = value; }
        public HorizontalAlignmentOptions horizontalAlignment { get => m_HorizontalAlignment; set => m_HorizontalAlignment = value; }
        public VerticalAlignmentOptions verticalAlignment { get => m_VerticalAlignment; set => m_VerticalAlignment = value; }
        public TextWrappingModes textWrappingMode { get => m_TextWrappingMode; set => m_TextWrappingMode = value; }
        public bool enableAutoSizing => false;
        public float preferredWidth => TextMetrics.Width(text, fontSize);
        public float preferredHeight => TextMetrics.Height(this, text, fontSize, textWrappingMode != TextWrappingModes.NoWrap);
    }

    public class TextMeshProUGUI : TMP_Text { }

    public class TMP_Dropdown : Selectable
    {
        public TMP_Text captionText => throw new System.NotSupportedException();
        public List<OptionData> options { get => throw new System.NotSupportedException(); set => throw new System.NotSupportedException(); }

        public class OptionData
        {
            public OptionData(string text) => throw new System.NotSupportedException();

            public string text => throw new System.NotSupportedException();
        }
    }

    public class TMP_InputField : FieldBase
    {
        public enum InputType { Standard, AutoCorrect, Password }

        public enum LineType { SingleLine, MultiLineSubmit, MultiLineNewline }

        public InputType inputType { get; set; }
        public LineType lineType { get; set; }
        public TMP_Text? textComponent { get; set; }
        public override bool multiLine => lineType != LineType.SingleLine;

        /// <summary>TextMesh Pro ends the label with a space of no width.</summary>
        public override void ForceLabelUpdate() => textComponent!.text = (inputType == InputType.Password ? new string('*', text.Length) : text) + '\u200B';
    }
}
