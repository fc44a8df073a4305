namespace UnityEngine
{
    public partial class Texture : Object
    {
        [SerializeField]
        internal int m_Width;

        [SerializeField]
        internal int m_Height;

        protected Texture() { }

        public virtual int width => Alive(m_Width);
        public virtual int height => Alive(m_Height);
    }
}
