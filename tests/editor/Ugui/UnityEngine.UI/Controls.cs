#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn.Ugui;
using UnityEngine.Events;
using UnityEngine.EventSystems;

namespace UnityEngine.UI
{
    public class Selectable : UIBehaviour, IPointerDownHandler, ISelectHandler, IDeselectHandler
    {
        [SerializeField] private bool m_Interactable = true;

        public bool interactable { get => m_Interactable; set => m_Interactable = value; }

        public virtual bool IsInteractable() => interactable && Ancestry.Enabled<CanvasGroup>(this).All(group => group.interactable);

        public virtual void OnPointerDown(PointerEventData eventData)
        {
            if (Takes(eventData) && EventSystem.current != null)
                EventSystem.current.SetSelectedGameObject(gameObject, eventData);
        }

        public virtual void OnSelect(BaseEventData eventData) { }

        public virtual void OnDeselect(BaseEventData eventData) { }

        private protected bool Takes(PointerEventData eventData) => eventData.button == PointerEventData.InputButton.Left && IsInteractable();
    }

    public class Button : Selectable, IPointerClickHandler
    {
        [SerializeField] private ButtonClickedEvent m_OnClick = new ButtonClickedEvent();

        public ButtonClickedEvent onClick => m_OnClick;

        public virtual void OnPointerClick(PointerEventData eventData)
        {
            if (Takes(eventData))
                onClick.Invoke();
        }

        [Serializable]
        public class ButtonClickedEvent : UnityEvent { }
    }

    public class Toggle : Selectable, IPointerClickHandler
    {
        [SerializeField] private bool m_IsOn;

        public bool isOn { get => m_IsOn; set => m_IsOn = value; }

        public virtual void OnPointerClick(PointerEventData eventData) => isOn ^= Takes(eventData);
    }

    /// <summary>It only holds a value, as do Scrollbar and Dropdown.</summary>
    public class Slider : Selectable
    {
        public float minValue { get; set; }
        public float maxValue { get; set; } = 1;
        public float value { get; set; }
    }

    public class Scrollbar : Selectable
    {
        public float value { get; set; }
    }

    public class Dropdown : Selectable
    {
        public Text captionText => throw new System.NotSupportedException();
        public List<OptionData> options { get => throw new System.NotSupportedException(); set => throw new System.NotSupportedException(); }

        public class OptionData
        {
            public OptionData(string text) => throw new System.NotSupportedException();

            public string text => throw new System.NotSupportedException();
        }
    }
}
