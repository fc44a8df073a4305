#nullable enable
using System;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.UI;
#if HAS_TEXT_MESH_PRO
using TMPro;
#endif

namespace UnityMcpNative.Ugui
{
    /// <summary>Makes elements with the code behind Unity's GameObject menu, but leaves the selection alone.</summary>
    internal sealed class ControlFactory : DefaultControls.IFactoryControls
    {
        /// <summary>These are the sizes that TextMesh Pro's menu gives. Legacy texts get them too, so that a description looks alike in both.</summary>
        private const float TextSize = 36;
        private const float ButtonTextSize = 24;

        private readonly TextSystemChoice texts;
        private readonly Transaction transaction;

        public ControlFactory(TextSystemChoice texts, Transaction transaction) => (this.texts, this.transaction) = (texts, transaction);

        private static DefaultControls.Resources Sprites => new DefaultControls.Resources
        {
            standard = Skin("UISprite"),
            background = Skin("Background"),
            inputField = Skin("InputFieldBackground"),
            knob = Skin("Knob"),
            checkmark = Skin("Checkmark"),
            dropdown = Skin("DropdownArrow"),
            mask = Skin("UIMask"),
        };

        /// <summary>Says whether an existing object can stand for an element of this type.</summary>
        public static bool Is(GameObject owner, ElementType type) => owner.GetComponents<Component>().Any(component => component != null && type switch
        {
            ElementType.canvas => component is Canvas,
            ElementType.group => component is RectTransform,
            ElementType.panel or ElementType.image => component is Image,
            ElementType.raw_image => component is RawImage,
            ElementType.text => Label.Of(component) != null,
            ElementType.scroll_view => component is ScrollRect,
            _ => component is Selectable && CanvasReader.KindOf(owner) == (type == ElementType.input_field ? "field" : type.ToString()),
        });

        /// <summary>ObjectFactory applies the project's default presets, and records the object for Undo.</summary>
        public GameObject CreateGameObject(string name, params Type[] components) => ObjectFactory.CreateGameObject(name, components);

        public GameObject Create(ElementType type, string name, GameObject? parent)
        {
            bool hasText = TextSystemChoice.Applies(type);
            if (hasText && texts.Note is { } note)
                transaction.Note(note);

            GameObject made = hasText && texts.UsesTmp ? CreateWithTmp(type) : CreateWithUgui(type, parent);
            Undo.SetTransformParent(made.transform, parent == null ? null : parent.transform, false, transaction.UndoName);

            // Redo would otherwise bring the objects back as they were before they got their values.
            Undo.RegisterFullObjectHierarchyUndo(made, transaction.UndoName);
            transaction.Touch(made);
            made.name = name;
            int layer = parent != null && parent.transform is RectTransform ? parent.layer : Math.Max(0, LayerMask.NameToLayer("UI"));
            foreach ((GameObject part, _) in Hierarchy.Walk(new[] { made }))
                part.layer = layer;

            var shape = (RectTransform)made.transform;
            (shape.localPosition, shape.localRotation, shape.localScale) = (Vector3.zero, Quaternion.identity, Vector3.one);
            shape.anchoredPosition = Vector2.zero;
            if (type is ElementType.panel or ElementType.group || (type == ElementType.canvas && IsOnCanvas(parent)))
                (shape.anchorMin, shape.anchorMax, shape.sizeDelta) = (Vector2.zero, Vector2.one, Vector2.zero);
            if (type == ElementType.canvas && !IsOnCanvas(parent))
                CoverScreen(made);
            if (type is ElementType.text or ElementType.button or ElementType.toggle)
                StyleLabel(Label.In(made)!, type);
            return made;
        }

        private static Sprite Skin(string name) => AssetDatabase.GetBuiltinExtraResource<Sprite>($"UI/Skin/{name}.psd")!;

        private static bool IsOnCanvas(GameObject? parent) => Hits.Upwards(parent).Any(each => each.GetComponents<Canvas>().Length > 0);

        /// <summary>With Expand, all of the reference area is on a screen of any shape.</summary>
        private static void CoverScreen(GameObject canvas)
        {
            canvas.GetComponent<Canvas>().renderMode = RenderMode.ScreenSpaceOverlay;
            CanvasScaler scaler = canvas.GetComponent<CanvasScaler>();
            (scaler.uiScaleMode, scaler.screenMatchMode) = (CanvasScaler.ScaleMode.ScaleWithScreenSize, CanvasScaler.ScreenMatchMode.Expand);
            scaler.referenceResolution = new Vector2(1920, 1080);
            Canvas.ForceUpdateCanvases();
        }

        private static void StyleLabel(Label label, ElementType type)
        {
            // A legacy text hides each line that is higher than its rectangle.
            if (label.Graphic is Text legacy)
                legacy.verticalOverflow = VerticalWrapMode.Overflow;
            if (type == ElementType.button)
                label.FontSize = ButtonTextSize;
            if (type != ElementType.text)
                return;

            // A plain text would take the clicks that are meant for a control under it.
            label.Graphic.raycastTarget = false;
            label.Text = "New Text";
            if (label.Graphic is Text)
                (label.FontSize, label.Graphic.color) = (TextSize, Color.white);
        }

        private GameObject CreateWithUgui(ElementType type, GameObject? parent)
        {
            DefaultControls.IFactoryControls before = DefaultControls.factory;
            DefaultControls.factory = this;
            try
            {
                return type switch
                {
                    ElementType.canvas when IsOnCanvas(parent) => CreateGameObject("Canvas", typeof(Canvas), typeof(GraphicRaycaster)),
                    ElementType.canvas => CreateGameObject("Canvas", typeof(Canvas), typeof(CanvasScaler), typeof(GraphicRaycaster)),
                    ElementType.group => CreateGameObject("Group", typeof(RectTransform)),
                    ElementType.panel => DefaultControls.CreatePanel(Sprites),
                    ElementType.image => DefaultControls.CreateImage(Sprites),
                    ElementType.raw_image => DefaultControls.CreateRawImage(Sprites),
                    ElementType.text => DefaultControls.CreateText(Sprites),
                    ElementType.button => DefaultControls.CreateButton(Sprites),
                    ElementType.toggle => DefaultControls.CreateToggle(Sprites),
                    ElementType.slider => DefaultControls.CreateSlider(Sprites),
                    ElementType.scrollbar => DefaultControls.CreateScrollbar(Sprites),
                    ElementType.dropdown => DefaultControls.CreateDropdown(Sprites),
                    ElementType.input_field => DefaultControls.CreateInputField(Sprites),
                    _ => DefaultControls.CreateScrollView(Sprites),
                };
            }
            finally
            {
                DefaultControls.factory = before;
            }
        }

        private GameObject CreateWithTmp(ElementType type)
        {
#if HAS_TEXT_MESH_PRO
            DefaultControls.Resources skin = Sprites;
            var sprites = new TMP_DefaultControls.Resources
            {
                standard = skin.standard,
                background = skin.background,
                inputField = skin.inputField,
                knob = skin.knob,
                checkmark = skin.checkmark,
                dropdown = skin.dropdown,
                mask = skin.mask,
            };
            GameObject made = type switch
            {
                ElementType.text => TMP_DefaultControls.CreateText(sprites),
                ElementType.button => TMP_DefaultControls.CreateButton(sprites),
                ElementType.dropdown => TMP_DefaultControls.CreateDropdown(sprites),
                _ => TMP_DefaultControls.CreateInputField(sprites),
            };

            // TextMesh Pro 3.0 makes its controls without telling Undo.
            transaction.Created(made);
            return made;
#else
            throw new InvalidOperationException($"A {type} of TextMesh Pro was asked for in '{transaction.UndoName}', although that is not installed.");
#endif
        }
    }
}
