#nullable enable
using System;

namespace UnityEngine.UI
{
    /// <summary>What it makes has the names, sizes and colours of uGUI's controls, and no sprites.</summary>
    public static class DefaultControls
    {
        public interface IFactoryControls
        {
            GameObject CreateGameObject(string name, params Type[] components);
        }

        public static IFactoryControls factory { get; set; } = null!;

        public static GameObject CreatePanel(Resources resources)
        {
            GameObject panel = Fill(Make("Panel", 0, 0, typeof(Image)));
            panel.GetComponent<Image>().color = new Color(1, 1, 1, 0.392f);
            return panel;
        }

        public static GameObject CreateImage(Resources resources) => Make("Image", 100, 100, typeof(Image));

        public static GameObject CreateText(Resources resources)
        {
            Text text = Make("Text (Legacy)", 160, 30, typeof(Text)).GetComponent<Text>();
            (text.text, text.color) = ("New Text", new Color32(50, 50, 50, 255));
            return text.gameObject;
        }

        public static GameObject CreateButton(Resources resources)
        {
            GameObject button = Make("Button (Legacy)", 160, 30, typeof(Image), typeof(Button));
            Text label = Fill(CreateText(resources)).GetComponent<Text>();
            (label.text, label.alignment) = ("Button", TextAnchor.MiddleCenter);
            label.transform.SetParent(button.transform, false);
            return button;
        }

        public static GameObject CreateRawImage(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateToggle(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateSlider(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateScrollbar(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateDropdown(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateInputField(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateScrollView(Resources resources) => throw new System.NotSupportedException();

        private static GameObject Make(string name, float width, float height, params Type[] components)
        {
            GameObject made = factory.CreateGameObject(name, components);
            ((RectTransform)made.transform).sizeDelta = new Vector2(width, height);
            return made;
        }

        private static GameObject Fill(GameObject element)
        {
            var shape = (RectTransform)element.transform;
            (shape.anchorMin, shape.anchorMax, shape.sizeDelta) = (Vector2.zero, Vector2.one, Vector2.zero);
            return element;
        }

        public struct Resources
        {
            public Sprite standard, background, inputField, knob, checkmark, dropdown, mask;
        }
    }
}
