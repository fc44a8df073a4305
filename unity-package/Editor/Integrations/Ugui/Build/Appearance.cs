#nullable enable
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UI;

namespace UnityMcpNative.Ugui
{
    /// <summary>Applies the keys that say what an element shows: its text, colour, sprite, placeholder and options.</summary>
    internal static class Appearance
    {
        /// <summary>A button that grows with its label keeps this much free around it.</summary>
        private static readonly Vector2 ButtonPadding = new Vector2(24, 2);

        /// <summary>Returns the size that the element's text needs, if the element should grow to it.</summary>
        public static Vector2? Apply(BuiltElement element, Transaction transaction)
        {
            ElementDescription wanted = element.Description;
            Graphic RequireGraphic() => element.First<Graphic>() ?? throw BuiltElement.Lacks("image or text of its own", "Name the child that has one, such as Background, among its children");
            if (wanted.Color is { } color)
            {
                transaction.Record(RequireGraphic());
                RequireGraphic().color = color;
            }

            if (wanted.Sprite != null)
                Properties.Write(RequireGraphic(), new JObject { [RequireGraphic() is RawImage ? "texture" : "sprite"] = wanted.Sprite }, transaction);
            if (wanted.Options != null)
                SetOptions(element, wanted.Options, transaction);

            Label? placeholder = Label.Of(UguiField.On(element.Owner)?.Placeholder);
            if (wanted.Placeholder != null && placeholder == null)
                throw BuiltElement.Lacks("placeholder", "Only an input_field has one");
            if (placeholder != null && (wanted.Placeholder != null || wanted.FontSize != null))
            {
                transaction.Record(placeholder.Graphic);
                (placeholder.Text, placeholder.FontSize) = (wanted.Placeholder ?? placeholder.Text, wanted.FontSize ?? placeholder.FontSize);
            }

            bool isNewText = element.IsNew && wanted.Type == ElementType.text;
            return isNewText || wanted.Text != null || wanted.FontSize != null || wanted.TextColor != null || wanted.Align != null || wanted.Wrap != null
                ? SetText(element, isNewText, transaction)
                : null;
        }

        private static Vector2? SetText(BuiltElement element, bool isNewText, Transaction transaction)
        {
            ElementDescription wanted = element.Description;
            Label label = Label.In(element.Owner) ?? throw BuiltElement.Lacks("text", "Give it a child of the type text");
            transaction.Record(label.Graphic);
            if (wanted.Text != null && UguiField.On(element.Owner) != null)
                Properties.Write(element.Main, new JObject { ["text"] = wanted.Text }, transaction);
            else if (wanted.Text != null)
                label.Text = ControlFactory.Is(element.Owner, ElementType.dropdown) ? throw BuiltElement.Lacks("text of its own", "A dropdown shows one of its options") : wanted.Text;

            if (wanted.FontSize is { } size)
                label.FontSize = size;
            if (wanted.TextColor is { } color)
                label.Graphic.color = color;
            if ((wanted.Align ?? (isNewText ? wanted.Anchor ?? AnchorPreset.Center : null)) is { } align)
                label.Align(align.Alignment);

            // A text that was given no width stays on one line, also when the game makes it longer.
            bool hasWidth = wanted.Size != null || (wanted.Anchor is { } anchor && anchor.Min.x != anchor.Max.x);
            if ((wanted.Wrap ?? (isNewText ? hasWidth : (bool?)null)) is { } wraps)
                label.Wraps = wraps;

            if (wanted.Size != null || (!element.IsNew && wanted.Text == null && wanted.FontSize == null))
                return null;
            return element.Main == label.Graphic ? (isNewText || !label.Wraps ? UnwrappedSize(label) : (Vector2?)null)
                : element.IsNew && element.Main is Button ? UnwrappedSize(label) + ButtonPadding
                : (Vector2?)null;
        }

        private static Vector2 UnwrappedSize(Label label)
        {
            bool wraps = label.Wraps;
            if (wraps)
                label.Wraps = false;
            Vector2 size = label.PreferredSize;
            if (wraps)
                label.Wraps = true;
            return new Vector2(Mathf.CeilToInt(size.x), Mathf.CeilToInt(size.y));
        }

        private static void SetOptions(BuiltElement element, List<string> options, Transaction transaction)
        {
            // The setter also writes the caption.
            transaction.Record(element.Main);
            if (Label.In(element.Owner) is { } caption)
                transaction.Record(caption.Graphic);

            switch (element.Main)
            {
                case Dropdown dropdown:
                    dropdown.options = options.Select(text => dropdown.options.Find(old => old.text == text) ?? new Dropdown.OptionData(text)).ToList();
                    break;
#if HAS_TEXT_MESH_PRO
                case TMPro.TMP_Dropdown dropdown:
                    dropdown.options = options.Select(text => dropdown.options.Find(old => old.text == text) ?? new TMPro.TMP_Dropdown.OptionData(text)).ToList();
                    break;
#endif
                default:
                    throw BuiltElement.Lacks("options", "Only a dropdown has them");
            }
        }
    }
}
