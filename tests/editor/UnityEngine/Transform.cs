using System.Collections;
using System.Collections.Generic;

namespace UnityEngine
{
    public partial class Transform : Component, IEnumerable
    {
        [SerializeField]
        internal Quaternion m_LocalRotation = Quaternion.identity;

        [SerializeField]
        internal Vector3 m_LocalPosition;

        [SerializeField]
        internal Vector3 m_LocalScale = Vector3.one;

        [SerializeField, HideInInspector]
        internal List<Transform> m_Children = new List<Transform>();

        [SerializeField, HideInInspector]
        internal Transform? m_Father;

        protected Transform() { }

        public Vector3 localPosition { get => Alive(this).LocalPoint; set => LocalPoint = Alive(value); }
        public Quaternion localRotation { get => Alive(m_LocalRotation); set => m_LocalRotation = Alive(value).normalized; }
        public Vector3 localScale { get => Alive(this).LocalScaling; set => m_LocalScale = Alive(value); }
        public Transform? parent { get => Alive(m_Father); set => SetParent(value); }
        public int childCount => Alive(m_Children).Count;

        public Transform root
        {
            get
            {
                Transform top = this;
                while (top.parent is { } above)
                    top = above;
                return top;
            }
        }

        /// <summary>A RectTransform works these two out, and does not simply store them.</summary>
        internal virtual Vector3 LocalPoint { get => m_LocalPosition; set => m_LocalPosition = value; }

        internal virtual Vector3 LocalScaling => m_LocalScale;

        public Transform GetChild(int index) => Alive(m_Children)[index];

        public Transform? Find(string n)
        {
            string[] steps = n.Split(new[] { '/' }, 2);
            Transform? child = Alive(m_Children).Find(each => each.name == steps[0]);
            return steps.Length == 1 ? child : child?.Find(steps[1]);
        }

        public IEnumerator GetEnumerator() => Alive(m_Children).ToArray().GetEnumerator();

        /// <summary>True of the transform itself too.</summary>
        public bool IsChildOf(Transform parent)
        {
            Transform? each = this;
            while (each is not null && each != parent)
                each = each.parent;
            return each is not null;
        }

        public void SetParent(Transform? p) => SetParent(p, true);

        /// <summary>A parent below this transform is ignored without a word.</summary>
        public void SetParent(Transform? parent, bool worldPositionStays)
        {
            Transform? oldParent = this.parent;
            if (parent == oldParent || (parent is not null && parent.IsChildOf(this)))
                return;

            if (worldPositionStays)
                KeepWorldPose(parent);
            oldParent?.m_Children.Remove(this);
            m_Father = parent;
            parent?.m_Children.Add(this);
            if (worldPositionStays)
                LocalPoint = m_LocalPosition;
            RootsChanged(oldParent, isLeaving: false);
        }

        internal void Appear() => RootsChanged(null, isLeaving: false);

        internal void Disappear()
        {
            m_Father?.m_Children.Remove(this);
            RootsChanged(m_Father, isLeaving: true);
        }

        /// <summary>Sets the local values to what they must be under the new parent.</summary>
        partial void KeepWorldPose(Transform? newParent);

        /// <summary>This transform was made, has a new parent, or is about to be destroyed. Restoring and copying do not call it.</summary>
        partial void RootsChanged(Transform? oldParent, bool isLeaving);
    }
}
