import streamlit as st

st.title("MCMC Lab")
