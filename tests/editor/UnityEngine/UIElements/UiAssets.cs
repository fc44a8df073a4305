using System;
using System.Linq;
using System.Xml.Linq;

namespace UnityEngine.UIElements
{
    /// <summary>Its rules are not read.</summary>
    public class StyleSheet : ScriptableObject
    {
        public bool importedWithErrors => Alive(false);
    }

    public class ThemeStyleSheet : StyleSheet { }

    public class VisualTreeAsset : ScriptableObject
    {
        [SerializeField]
        internal string m_Source = "";

        public bool importedWithErrors => Alive(false);

        /// <summary>Makes labels, buttons and plain elements, with their names, classes and texts.</summary>
        internal void AddTo(VisualElement root) => AddChildren(XDocument.Parse(m_Source).Root!, root);

        private static void AddChildren(XElement parent, VisualElement container)
        {
            foreach (XElement tag in parent.Elements().Where(each => each.Name.LocalName is not ("Style" or "Template")))
            {
                VisualElement made = tag.Name.LocalName switch { "Label" => new Label(), "Button" => new Button(), _ => new VisualElement() };
                made.name = (string?)tag.Attribute("name") ?? "";
                Array.ForEach(((string?)tag.Attribute("class") ?? "").Split(' ', StringSplitOptions.RemoveEmptyEntries), name => made.EnableInClassList(name, true));
                if (made is TextElement label)
                    label.text = (string?)tag.Attribute("text") ?? "";
                container.Add(made);
                AddChildren(tag, made);
            }
        }
    }
}
