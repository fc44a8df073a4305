#nullable enable
using UnityEngine;
using UnityEngine.UI;

namespace TMPro
{
    /// <summary>As in TextMesh Pro 3.0, it tells Undo nothing.</summary>
    public static class TMP_DefaultControls
    {
        public static GameObject CreateText(Resources resources)
        {
            GameObject text = new GameObject("Text (TMP)").AddComponent<TextMeshProUGUI>().gameObject;
            ((RectTransform)text.transform).sizeDelta = new Vector2(200, 50);
            return text;
        }

        public static GameObject CreateButton(Resources resources)
        {
            GameObject button = new GameObject("Button").AddComponent<Image>().gameObject.AddComponent<Button>().gameObject;
            ((RectTransform)button.transform).sizeDelta = new Vector2(160, 30);
            var label = (RectTransform)CreateText(resources).transform;
            label.SetParent(button.transform, false);
            (label.anchorMin, label.anchorMax, label.sizeDelta) = (Vector2.zero, Vector2.one, Vector2.zero);
            label.GetComponent<TMP_Text>().text = "Button";
            return button;
        }

        public static GameObject CreateDropdown(Resources resources) => throw new System.NotSupportedException();

        public static GameObject CreateInputField(Resources resources) => throw new System.NotSupportedException();

        public struct Resources
        {
            public Sprite standard, background, inputField, knob, checkmark, dropdown, mask;
        }
    }
}
